"""Writes a small valid pack, with whichever part a test wants to be different."""

import json

ECHO = "def run(input):\n    return input\n"


def closed(properties, required=()):
    return {
        "type": "object",
        "properties": properties,
        "required": [*required],
        "additionalProperties": False,
    }


def write_pack(folder, name="echo", input=None, result=None, code=ECHO, files=None, **spec_fields):
    """A field of the spec that is None is left out. `files` are written last, as text or JSON."""
    spec = {
        "specVersion": 1,
        "name": name,
        "title": "Echo",
        "description": "Returns its input.",
        "whenToUse": "What did I send?",
        "handler": "handlers:run",
        "schema": f"{name}.json",
        "examples": [{"title": "Hello", "input": {"text": "hello"}, "result": {"text": "hello"}}],
    } | spec_fields
    definitions = {
        "input": input or closed({"text": {"$ref": "shared/limits.json#/$defs/text"}}, ["text"]),
        "output": {"type": "object", "properties": {"result": result or {}}, "required": ["result"]},
    }
    contents = {
        f"tools/{name}.json": {field: value for field, value in spec.items() if value is not None},
        f"schemas/{name}.json": {"$defs": definitions},
        "handlers.py": code,
    } | (files or {})
    for path, content in contents.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(content if isinstance(content, str) else json.dumps(content))
    return folder
