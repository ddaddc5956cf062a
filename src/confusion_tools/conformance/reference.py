"""Validation by jsonschema, which shares no code with the runtime's validator. It never fetches a `$ref`."""

from collections.abc import Iterator
from typing import Any

from jsonschema import Draft202012Validator, ValidationError, validators
from jsonschema.exceptions import best_match
from jsonschema.protocols import Validator
from referencing import Registry

from confusion_tools.conformance.wording import shown
from confusion_tools.runtime.errors import pointer
from confusion_tools.runtime.limits import MAX_STRING_UNITS
from confusion_tools.runtime.parsing import utf16_length
from confusion_tools.runtime.schemas import Schema, map_subschemas

UNITS = "x-maxUtf16Length"


def _max_utf16_length(validator: Any, bound: int, instance: Any, schema: Schema) -> Iterator[ValidationError]:
    if isinstance(instance, str) and utf16_length(instance) > bound:
        yield ValidationError(f"{instance!r} is longer than {bound} UTF-16 code units")


def _items(validator: Any, items: Any, instance: Any, schema: Schema) -> Iterator[ValidationError]:
    """As the library's, but an object that a list repeats is judged once: 100,000 take it seconds."""
    if not isinstance(instance, list) or not isinstance(items, dict) or "prefixItems" in schema:
        yield from Draft202012Validator.VALIDATORS["items"](validator, items, instance, schema)
        return
    judged = set()
    for index, item in enumerate(instance):
        if id(item) not in judged:
            judged.add(id(item))
            yield from validator.descend(item, items, path=index)


_Reference: type[Validator] = validators.extend(  # type: ignore[no-untyped-call]
    Draft202012Validator, {UNITS: _max_utf16_length, "items": _items}
)


def validator_for(schema: Schema) -> Validator:
    return _Reference(schema, registry=Registry())


def input_validator_for(schema: Schema) -> Validator:
    """The limit on every input string holds even where a schema declares only `maxLength`."""

    def bounded(inner: Schema) -> Schema:
        return ({UNITS: MAX_STRING_UNITS} if "maxLength" in inner else {}) | map_subschemas(inner, bounded)

    return validator_for(bounded(schema))


def meta_validator() -> Validator:
    """Judges schemas. The format checker is what refuses a malformed `pattern`."""
    draft = Draft202012Validator
    return draft(draft.META_SCHEMA, registry=Registry(), format_checker=draft.FORMAT_CHECKER)


def violations(validator: Validator, value: Any) -> Iterator[str]:
    for error in validator.iter_errors(value):
        cause = best_match([error])
        message = cause.message.replace(repr(cause.instance), shown(cause.instance), 1)
        yield f"{pointer(cause.absolute_path) or 'the root'}: {message}"
