"""Loads specs and runs calls within the limits. Knows nothing of any one tool."""
