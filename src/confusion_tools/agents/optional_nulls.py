"""Undoes OpenAI's strict mode, where a model must write null for an optional input that it leaves out."""

from collections.abc import Callable
from typing import Any

from confusion_tools.runtime.schemas import Schema, walk
from confusion_tools.runtime.validation import Validator

_Pruner = Callable[[Any], Any]


def without_optional_nulls(input: Any, input_schema: Schema) -> Any:
    """Any other null stays, and so does a value of the wrong shape: those are the runtime's to refuse."""
    return _pruner(input_schema)(input)


def _pruner(schema: Any) -> _Pruner:
    """Built once for a schema, so that a long list of plain values is not walked."""
    if not isinstance(schema, dict) or not any(map(_optional_fields, walk(schema))):
        return lambda value: value
    if "type" not in schema:
        return _first_that_fits(schema.get("anyOf") or schema.get("oneOf", []))
    optional = _optional_fields(schema)
    fields = {name: _pruner(field) for name, field in schema.get("properties", {}).items()}
    leading = dict(enumerate(map(_pruner, schema.get("prefixItems", ()))))
    other_entries = _pruner(schema.get("items"))

    def prune(value: Any) -> Any:
        if isinstance(value, list):
            return [leading.get(index, other_entries)(entry) for index, entry in enumerate(value)]
        if isinstance(value, dict):
            return {
                name: fields[name](member) if name in fields else member
                for name, member in value.items()
                if member is not None or name not in optional
            }
        return value

    return prune


def _first_that_fits(alternatives: list[Any]) -> _Pruner:
    readings = [(_pruner(schema), Validator(schema)) for schema in alternatives if isinstance(schema, dict)]

    def prune(value: Any) -> Any:
        for pruner, validator in readings:
            if validator.accepts(pruned := pruner(value), b""):
                return pruned
        return value

    return prune


def _optional_fields(schema: Schema) -> set[str]:
    return set(schema.get("properties", ())) - set(schema.get("required", ()))
