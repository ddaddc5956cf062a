"""Turns the validator's first complaint into an error that a model can repair the call from."""

from functools import reduce
from typing import Any

import orjson
from jsonschema_rs import ValidationError

from confusion_tools.runtime.errors import ToolError, choices, clip, listing, pointer, quote
from confusion_tools.runtime.limits import MAX_STRING_UNITS
from confusion_tools.runtime.parsing import utf16_length
from confusion_tools.runtime.schemas import Schema

_TYPE_NAMES = {"array": "a list", "object": "an object", "integer": "a whole number", "null": "null"}
_NUMBER_BOUNDS = {
    "minimum": "at least",
    "exclusiveMinimum": "above",
    "maximum": "at most",
    "exclusiveMaximum": "below",
    "multipleOf": "a multiple of",
}


def explain(error: ValidationError, root_schema: Schema, root_value: Any) -> ToolError:
    steps = list(error.instance_path)
    *to_schema, keyword = error.schema_path
    schema: Any = reduce(_step_into, to_schema, root_schema)
    value = reduce(_step_into, steps, root_value)

    if keyword in ("required", "additionalProperties"):
        return _field_fault(schema, value, steps)
    if keyword == "maxItems":
        message = f"Found {len(value):,} entries; the limit is {schema[keyword]:,}.{_advice(schema)}"
        return ToolError("limit_exceeded", message, pointer(steps))
    if keyword in ("maxLength", "x-maxUtf16Length"):
        length, unit = len(value), "characters"
        if keyword == "x-maxUtf16Length":
            length, unit = utf16_length(value), "UTF-16 code units (an emoji takes two)"
        message = f"Found {length:,} {unit}; the limit is {schema.get(keyword, MAX_STRING_UNITS):,}."
        return ToolError("limit_exceeded", message, pointer(steps))
    if keyword == "uniqueItems":
        first, second = _first_repeat(value)
        message = f"Found {quote(value[second])} again, after index {first}; the entries must be distinct."
        return ToolError("invalid_input", message, pointer([*steps, second]))
    if keyword == "enum" and isinstance(value, str):
        allowed = [str(option) for option in schema[keyword]]
        message = f"{quote(value)} is not allowed. {choices(value, allowed, 'allowed values')}"
    else:
        message = f"Found {quote(value)}; wanted {_wanted(schema, keyword, value)}."
    return ToolError("invalid_input", message + _advice(schema), pointer(steps))


def _step_into(container: Any, step: str | int) -> Any:
    # The library gives a key that is all digits as an int.
    return container[str(step) if isinstance(container, dict) else int(step)]


def _field_fault(schema: Schema, value: dict[str, Any], steps: list[str | int]) -> ToolError:
    """An unknown field comes first: a misspelt one is also missing, and its message mends both."""
    fields = schema.get("properties", {})
    if schema.get("additionalProperties") is False:
        for name in value:
            if name not in fields:
                unused = [field for field in fields if field not in value]
                advice = choices(name, unused, "fields not yet given") if unused else "Leave it out."
                place = steps if len(name) > MAX_STRING_UNITS else [*steps, name]
                return ToolError("invalid_input", f"Unknown field {quote(name)}. {advice}", pointer(place))
    name, *others = (name for name in schema["required"] if name not in value)
    also = f" Also missing: {listing(others)}." if others else ""
    field = fields.get(name, {})
    allowed = f" Give one of {listing(field['enum'])}." if "enum" in field else ""
    message = f"The required field {quote(name)} is missing.{allowed}{also}{_advice(field)}"
    return ToolError("invalid_input", message, pointer([*steps, name]))


def _wanted(schema: Any, keyword: str | int, value: Any) -> str:
    rule = _step_into(schema, keyword)
    if keyword == "type":
        types = [rule] if isinstance(rule, str) else rule
        wanted = " or ".join(_TYPE_NAMES.get(name, f"a {name}") for name in types)
        if "string" in types and isinstance(value, int | float):
            return f"{wanted}, such as {quote(quote(value))}"
        return wanted if value is not None else f"{wanted} (an optional field is left out, not null)"
    if keyword == "enum":
        return f"one of {listing(rule)}"
    if keyword in ("anyOf", "oneOf") and "description" in schema:
        return "one of the allowed forms"
    if rule is False:
        return "no value here"
    if keyword == "const":
        return quote(rule)
    if keyword in _NUMBER_BOUNDS:
        return f"a number that is {_NUMBER_BOUNDS[str(keyword)]} {rule}"
    if keyword in ("minItems", "minLength"):
        return f"at least {rule} {'entry' if keyword == 'minItems' else 'character'}(s)"
    return f"a value that meets {keyword} {clip(orjson.dumps(rule).decode(), 200)}"


def _advice(schema: Any) -> str:
    return f" {schema['description']}" if isinstance(schema, dict) and "description" in schema else ""


def _first_repeat(values: list[Any]) -> tuple[int, int]:
    seen: dict[Any, int] = {}
    firsts = (seen.setdefault(_identity(value), index) for index, value in enumerate(values))
    return next((first, index) for index, first in enumerate(firsts) if first != index)


def _identity(value: Any) -> Any:
    """Hashable, and equal where JSON Schema sees equal values: 1 is 1.0, and is not true."""
    if isinstance(value, list):
        return tuple(map(_identity, value))
    if isinstance(value, dict):
        return frozenset((key, _identity(item)) for key, item in value.items())
    return isinstance(value, bool), value
