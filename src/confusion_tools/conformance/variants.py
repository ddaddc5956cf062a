"""Changes one place of a value at a time: to either side of each bound, and to each kind of mistake.

Nothing here decides whether a variant is valid. The reference validator does.
"""

from collections.abc import Iterator
from itertools import chain, count, islice
from math import ceil, floor, isfinite
from typing import Any, NamedTuple

from confusion_tools.conformance.reference import UNITS
from confusion_tools.conformance.wording import shown
from confusion_tools.runtime.limits import MAX_BYTES, MAX_STRING_UNITS
from confusion_tools.runtime.schemas import Schema

_UNKNOWN_FIELD = "no/such~field"  # has both characters that a JSON Pointer escapes
# For each type, the values that a lax implementation would take for one.
_LOOKALIKES: dict[str, list[Any]] = {
    "string": [1],
    "number": ["1", True],
    "integer": ["1", True, 1.5],
    "boolean": ["true", 1],
    "array": [{}],
    "object": [[]],
}
# Relative. Wide enough for a parser that is a last digit out.
_NUMBER_STEP = 2**-20

Change = tuple[str, Any]


class Variant(NamedTuple):
    steps: tuple[str | int, ...]
    change: str
    # The whole value, with the change made at `steps`.
    value: Any


def field_variants(schema: Schema, fields: dict[str, Any]) -> Iterator[Variant]:
    yield Variant((_UNKNOWN_FIELD,), "unknown", fields | {_UNKNOWN_FIELD: 1})
    for name in schema.get("required", ()):
        yield Variant((name,), "missing", {other: fields[other] for other in fields if other != name})
    for name, inner in schema.get("properties", {}).items():
        for steps, change, value in _variants(inner, fields[name] if name in fields else sample(inner)):
            yield Variant((name, *steps), change, fields | {name: value})


def sample(schema: Any) -> Any:
    """A small value that fits the usual keywords, for a place that no example fills."""
    schema = next(_forms(schema), {})
    if "const" in schema:
        return schema["const"]
    if listed := schema.get("enum") or schema.get("examples"):
        return listed[0]
    match next(iter(_types(schema)), "null"):
        case "string":
            return "x" * max(schema.get("minLength", 1), 1)
        case "number" | "integer":
            return _sample_number(schema)
        case "boolean":
            return False
        case "array":
            leading = [sample(inner) for inner in schema.get("prefixItems", ())]
            return _resized(schema, leading, max(schema.get("minItems", 0), len(leading)))
        case "object":
            return {
                name: sample(schema.get("properties", {}).get(name)) for name in schema.get("required", ())
            }
    return None


def _sample_number(schema: Schema) -> Any:
    low = schema.get("minimum", schema.get("exclusiveMinimum"))
    high = schema.get("maximum", schema.get("exclusiveMaximum"))
    if low is None:
        return 0 if high is None else ceil(high) - 1
    if high is None:
        return floor(low) + 1
    middle = low / 2 + high / 2
    return floor(middle) if "integer" in _types(schema) else middle


def _forms(schema: Any) -> Iterator[Schema]:
    """The schema itself, or its alternatives where only they have a type."""
    if not isinstance(schema, dict):
        return
    alternatives = (
        None if schema.keys() & {"type", "enum", "const"} else schema.get("anyOf") or schema.get("oneOf")
    )
    yield from chain.from_iterable(map(_forms, alternatives)) if alternatives else [schema]


def _types(schema: Schema) -> list[str]:
    types = schema.get("type", [])
    return [types] if isinstance(types, str) else list(types)


def _variants(schema: Any, value: Any) -> Iterator[Variant]:
    yield Variant((), "null", None)
    for form in _forms(schema):
        if "enum" in form or "const" in form:
            yield Variant((), "a value that is not listed", "not listed")
        for kind in _types(form):
            yield from (Variant((), shown(wrong), wrong) for wrong in _LOOKALIKES.get(kind, ()))
            yield from _variants_as(kind, form, value)


def _variants_as(kind: str, schema: Schema, value: Any) -> Iterator[Variant]:
    def seed(python_type: type) -> Any:
        fits = isinstance(value, python_type)
        return value if fits else sample(schema | {"type": kind, "examples": []})

    if "enum" in schema or "const" in schema:
        return
    if kind == "object":
        yield from field_variants(schema, seed(dict))
    elif kind == "array":
        yield from _list_variants(schema, seed(list))
    elif kind == "string":
        yield from (Variant((), *change) for change in _text_changes(schema, seed(str)))
    elif kind in ("number", "integer"):
        yield from (Variant((), *change) for change in _number_changes(schema, kind))


def _sizes(*bounds: int | None) -> list[int]:
    """Under, at and over each bound."""
    near = {int(bound) + step for bound in bounds if bound is not None for step in (-1, 0, 1)}
    return sorted(near - {-1})


def _text_changes(schema: Schema, text: str) -> Iterator[Change]:
    units = schema.get(UNITS, MAX_STRING_UNITS)
    characters = min(schema["maxLength"], units)
    for length in _sizes(schema.get("minLength"), characters):
        # More of its own last character is the likeliest to keep to a pattern.
        yield f"length {length:,}", text[:length].ljust(length, text[-1:] or "x")
    emoji = min(characters, units // 2)
    yield f"{emoji:,} emoji", "😀" * emoji
    yield f"{emoji:,} emoji and a letter", "😀" * emoji + "x"
    yield f"{emoji + 1:,} emoji", "😀" * (emoji + 1)


def _number_changes(schema: Schema, kind: str) -> Iterator[Change]:
    for keyword in ("minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum"):
        if (bound := schema.get(keyword)) is not None:
            step = 1 if kind == "integer" else max(abs(bound), 1) * _NUMBER_STEP
            for number in filter(isfinite, (bound - step, bound, bound + step)):
                yield shown(number), number


def _list_variants(schema: Schema, items: list[Any]) -> Iterator[Variant]:
    for length in _sizes(schema.get("minItems"), schema["maxItems"]):
        if len(resized := _resized(schema, items, length)) == length:
            yield Variant((), f"length {length:,}", resized)
    leading = schema.get("prefixItems", [])
    items = _resized(schema, items, max(len(items), len(leading) + (schema["items"] is not False)))
    if schema.get("uniqueItems") and items:
        yield Variant((), "a repeated entry", [*items, items[0]])
    # The last entry, so that a path with the wrong index shows.
    places = dict(enumerate(leading))
    if len(items) > len(leading):
        places[len(items) - 1] = schema["items"]
    for index, inner in places.items():
        for steps, change, value in _variants(inner, items[index]):
            yield Variant((index, *steps), change, [*items[:index], value, *items[index + 1 :]])


def _resized(schema: Schema, items: list[Any], length: int) -> list[Any]:
    """Shorter than `length` where that many entries cannot be made, or would not fit in a request."""
    leading = schema.get("prefixItems", [])
    items = items + [sample(inner) for inner in leading[len(items) :]]
    if length <= len(items):
        return items[:length]
    filler = items[-1] if len(items) > len(leading) else sample(schema.get("items"))
    missing = length - len(items)
    if missing * len(repr(filler)) > MAX_BYTES:
        return items
    if not schema.get("uniqueItems"):
        return items + [filler] * missing
    return items + list(islice((other for other in _others_like(filler) if other not in items), missing))


def _others_like(item: Any) -> Iterator[Any]:
    yield item
    if isinstance(item, str):
        yield from (f"{item}{number}" for number in count())
    elif type(item) in (int, float):
        yield from count(floor(item) + 1)
