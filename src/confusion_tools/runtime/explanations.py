"""Turns the validator's first complaint into an error that a model can repair the call from."""

from functools import reduce
from itertools import chain
from operator import getitem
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


def explain(error: ValidationError, root_schema: Any, root_value: Any) -> ToolError:
    steps = list(error.instance_path)
    *to_schema, keyword = error.schema_path
    schema = reduce(getitem, to_schema, root_schema)
    value = reduce(getitem, steps, root_value)

    if inner := _fault_in_the_form_meant(error):
        return explain(inner, root_schema, root_value)
    if keyword in ("required", "dependentRequired", "additionalProperties"):
        return _field_fault(schema, value, steps)
    if keyword == "maxItems":
        message = f"Found {len(value):,} entries; the limit is {schema[keyword]:,}.{_advice(schema)}"
        return ToolError("limit_exceeded", message, pointer(steps))
    if keyword in ("maxLength", "x-maxUtf16Length"):
        length, unit = len(value), "characters"
        if keyword == "x-maxUtf16Length":
            length, unit = utf16_length(value), "UTF-16 code units (an emoji takes two)"
        message = f"Found {length:,} {unit}; the limit is {schema[keyword]:,}."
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
        if value is None and _is_optional_field(root_schema, to_schema):
            message += " To give no value, leave the field out."
    return ToolError("invalid_input", message + _advice(schema), pointer(steps))


def _fault_in_the_form_meant(error: ValidationError) -> ValidationError | None:
    """Where just one form of an `anyOf` or `oneOf` has the value's type, that is the one to repair."""
    forms: list[list[ValidationError]] = getattr(error.kind, "context", [])
    meant = [
        faults[0]
        for faults in forms
        if faults and not any(fault.schema_path[len(error.schema_path) + 1 :] == ["type"] for fault in faults)
    ]
    return meant[0] if len(meant) == 1 and all(forms) else None


def _is_optional_field(root_schema: Any, to_field: list[str | int]) -> bool:
    if to_field[-2:-1] != ["properties"]:
        return False
    return to_field[-1] not in reduce(getitem, to_field[:-2], root_schema).get("required", ())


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
    dependents = (schema.get("dependentRequired", {}).get(given, ()) for given in value)
    required = dict.fromkeys(chain(schema.get("required", ()), *dependents))
    name, *others = (name for name in required if name not in value)
    also = f" Also missing: {listing(others)}." if others else ""
    field = fields.get(name, {})
    allowed = f" Give one of {listing(field['enum'])}." if "enum" in field else ""
    message = f"The required field {quote(name)} is missing.{allowed}{also}{_advice(field)}"
    return ToolError("invalid_input", message, pointer([*steps, name]))


def _wanted(schema: Any, keyword: str | int, value: Any) -> str:
    rule = schema[keyword]
    if keyword == "type" and "enum" in schema:
        return _wanted(schema, "enum", value)
    if keyword == "type":
        types = [rule] if isinstance(rule, str) else rule
        wanted = " or ".join(_TYPE_NAMES.get(name, f"a {name}") for name in types)
        if types == ["string"] and isinstance(value, int | float):
            return f"{wanted}, such as {quote(quote(value))}"
        return wanted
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
        one, several = ("entry", "entries") if keyword == "minItems" else ("character", "characters")
        return f"at least {rule} {one if rule == 1 else several}"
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
