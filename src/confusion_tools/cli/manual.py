"""A tool's manual page, from its spec and schemas: Markdown that also reads well in a terminal."""

import json
from collections.abc import Iterator
from textwrap import fill
from typing import Any

from confusion_tools.runtime.catalogue import Spec
from confusion_tools.runtime.schemas import Schema

_WIDTH = 80


def manual_page(spec: Spec) -> str:
    document = spec.document
    result = spec.output_schema["properties"]["result"]
    related = [f"{other['when']}: `{other['tool']}`." for other in document.get("related", ())]
    example = spec.examples[0]
    outcome = {key: example[key] for key in ("result", "error") if key in example}
    sections = {
        "When to use": _paragraph(spec.when_to_use),
        "Input": "\n".join(_fields(spec.input_schema)),
        "Result": "\n".join(_fields(result)),
        "Method": _bullets(document.get("method", ())),
        "Nulls": _paragraph(document.get("nulls", "")),
        "What it does not claim": _bullets(document.get("limitations", ())),
        "Use instead": _bullets(related),
        "Example": f"{_paragraph(example['title'])}\n\n{_code(example['input'])}\n\n"
        f"The reply holds:\n\n{_code(outcome)}",
    }
    body = [f"### {heading}\n\n{text}" for heading, text in sections.items() if text]
    return "\n\n".join([f"## {spec.name}", _paragraph(f"{spec.title}. {document['description']}"), *body])


def _fields(schema: Schema, indent: str = "") -> Iterator[str]:
    for name, field in schema.get("properties", {}).items():
        optional = "" if name in schema.get("required", ()) else ", optional"
        text = f"`{name}` ({_type_name(field)}{optional}) {field.get('description', '')}"
        yield _paragraph(text, f"{indent}- ", f"{indent}  ")
        inner = _without_null(field)
        inner = inner.get("items", inner)
        # A titled schema, such as a ratio, is a type with a name, explained once.
        if isinstance(inner, dict) and "title" not in inner:
            yield from _fields(inner, indent + "  ")


def _without_null(schema: Schema) -> Schema:
    return next((option for option in schema.get("anyOf", ()) if option.get("type") != "null"), schema)


def _type_name(schema: Any) -> str:
    if not isinstance(schema, dict):
        return "any"
    if "title" in schema:
        return str(schema["title"])
    if "enum" in schema:
        return " or ".join(map(json.dumps, schema["enum"]))
    if "anyOf" in schema:
        return " or ".join(map(_type_name, schema["anyOf"]))
    kind = schema.get("type", "any")
    if kind == "array":
        return f"list of {_type_name(schema.get('items'))}"
    return kind if isinstance(kind, str) else " or ".join(kind)


def _paragraph(text: str, first: str = "", rest: str = "") -> str:
    return fill(
        text,
        _WIDTH,
        initial_indent=first,
        subsequent_indent=rest,
        break_long_words=False,
        break_on_hyphens=False,
    )


def _bullets(items: list[str]) -> str:
    return "\n".join(_paragraph(item, "- ", "  ") for item in items)


def _code(value: Any) -> str:
    return f"```json\n{layout_json(value)}\n```"


def layout_json(value: Any, indent: str = "", taken: int = 0, width: int = _WIDTH) -> str:
    """JSON with each list or object on one line where it fits. `taken` columns are already used."""
    flat = json.dumps(value, ensure_ascii=False)
    if len(indent) + taken + len(flat) < width or not value or not isinstance(value, dict | list):
        return flat
    inner = indent + "  "
    if isinstance(value, list):
        lines = [inner + layout_json(item, inner, 0, width) for item in value]
        return "[\n" + ",\n".join(lines) + f"\n{indent}]"
    keys = [json.dumps(key, ensure_ascii=False) + ": " for key in value]
    pairs = zip(keys, value.values(), strict=True)
    lines = [inner + key + layout_json(item, inner, len(key), width) for key, item in pairs]
    return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
