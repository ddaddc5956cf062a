"""The spec linter and the protocol tester. Both judge with jsonschema, the reference validator."""
