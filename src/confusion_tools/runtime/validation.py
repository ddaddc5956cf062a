"""Validates values against a schema with jsonschema-rs, with strings measured in UTF-16 code units."""

from functools import cached_property
from math import inf
from typing import Any

from jsonschema_rs import Draft202012Validator, ValidationError

from confusion_tools.runtime.errors import ToolError
from confusion_tools.runtime.explanations import explain
from confusion_tools.runtime.limits import MAX_STRING_UNITS
from confusion_tools.runtime.parsing import utf16_length
from confusion_tools.runtime.schemas import Schema, map_subschemas, walk

_UNITS = "x-maxUtf16Length"
_BACKSLASH = ord("\\")


class Validator:
    def __init__(self, schema: Schema) -> None:
        self._schema = _made_explicit(schema)
        self._shortest_bound = min(inner.get(_UNITS, MAX_STRING_UNITS) for inner in walk(schema))
        self._is_valid = Draft202012Validator(self._schema, offline=True).is_valid

    def accepts(self, value: Any, text: bytes) -> bool:
        """`text` is JSON that the value was read from. It shows whether counting code units can matter."""
        try:
            if len(text) > self._shortest_bound and _may_hold_surrogate_pairs(text):
                return self._exact.is_valid(value)
            return self._is_valid(value)
        except ValueError:  # the library gives up far past the nesting limit
            return False

    def fault(self, value: Any) -> ToolError | None:
        """The first fault, if any, of a value that is within the nesting limit."""
        try:
            self._exact.validate(value)
        except ValidationError as error:
            return explain(error, self._schema, value)
        return None

    @cached_property
    def _exact(self) -> Draft202012Validator:
        """Slower, since it calls back into Python for each string."""
        # The mask keeps a huge value out of the library's message, which is not used.
        return Draft202012Validator(
            self._schema, offline=True, keywords={_UNITS: _Utf16Bound}, mask="the value"
        )


class _Utf16Bound:
    def __init__(self, parent_schema: Schema, value: int, schema_path: list[str | int]) -> None:
        self._bound = value

    def validate(self, instance: Any) -> None:
        if isinstance(instance, str) and 2 * len(instance) > self._bound < utf16_length(instance):
            raise ValueError("too long")


def _made_explicit(schema: Schema) -> Schema:
    """A copy that states what the schema and the string limit imply."""
    schema = map_subschemas(schema, _made_explicit)
    # Refusing a value by its type copies it once. Refusing it form by form can take a gigabyte.
    forms = schema.get("anyOf") or schema.get("oneOf")
    if forms and all(isinstance(form, dict) and isinstance(form.get("type"), str) for form in forms):
        schema.setdefault("type", list(dict.fromkeys(form["type"] for form in forms)))
    # With both bounds, `maxLength` alone is exact wherever there are no surrogate pairs.
    if _UNITS in schema:
        schema["maxLength"] = min(schema.get("maxLength", inf), schema[_UNITS])
    elif schema.get("maxLength", inf) <= MAX_STRING_UNITS:  # only a result's may be longer
        schema[_UNITS] = MAX_STRING_UNITS
    return schema


def _may_hold_surrogate_pairs(text: bytes) -> bool:
    if _BACKSLASH in text and (b"\\ud" in text or b"\\uD" in text):
        return True
    return not text.isascii() and any(lead in text for lead in range(0xF0, 0xF5))
