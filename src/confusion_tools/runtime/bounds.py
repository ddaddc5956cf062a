"""An input schema must be closed and bounded: whatever passes it is within the input limits."""

from collections.abc import Iterator
from typing import Any

from confusion_tools.runtime.limits import MAX_NESTING, MAX_SAMPLES, MAX_STRING_UNITS
from confusion_tools.runtime.schemas import Schema


def unbounded_places(input_schema: Schema) -> Iterator[str]:
    if input_schema.get("type") != "object":
        yield 'input: needs "type": "object"'
    # The request's own object is the first level.
    yield from _faults(input_schema, "input", depth=2)


def _faults(schema: Any, place: str, depth: int) -> Iterator[str]:
    if schema is False or (isinstance(schema, dict) and ("enum" in schema or "const" in schema)):
        return
    if not isinstance(schema, dict) or not schema.keys() & {"type", "anyOf", "oneOf"}:
        yield f'{place}: needs a "type", or it admits anything'
        return
    if "type" not in schema:
        for alternative in schema.get("anyOf") or schema["oneOf"]:
            yield from _faults(alternative, place, depth)
        return
    types = [schema["type"]] if isinstance(schema["type"], str) else schema["type"]
    if depth > MAX_NESTING and ("array" in types or "object" in types):
        yield f"{place}: nests more than {MAX_NESTING} deep"
        return
    if "string" in types:
        yield from _ceiling(schema, "maxLength", MAX_STRING_UNITS, place)
        if "x-maxUtf16Length" in schema:
            yield from _ceiling(schema, "x-maxUtf16Length", MAX_STRING_UNITS, place)
    if "array" in types:
        yield from _ceiling(schema, "maxItems", MAX_SAMPLES, place)
        for item in (*schema.get("prefixItems", ()), schema.get("items")):
            yield from _faults(item, f"{place}/items", depth + 1)
    if "object" in types:
        if schema.get("additionalProperties") is not False or "patternProperties" in schema:
            yield f'{place}: is not closed; it needs "additionalProperties": false and no patternProperties'
        for name, inner in schema.get("properties", {}).items():
            yield from _faults(inner, f"{place}/{name}", depth + 1)


def _ceiling(schema: Schema, keyword: str, limit: int, place: str) -> Iterator[str]:
    bound = schema.get(keyword)
    if not isinstance(bound, int) or bound > limit:
        yield f'{place}: is not bounded; it needs "{keyword}" of at most {limit}'
