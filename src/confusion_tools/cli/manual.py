"""A tool's manual page, from its spec and schemas: Markdown that also reads well in a terminal."""

import json
from collections.abc import Iterator
from textwrap import fill
from typing import Any

from confusion_tools.runtime.catalogue import Spec
from confusion_tools.runtime.schemas import Schema, walk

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
        "Result": "\n".join(_fields(result)) or _type_name(result),
        "Types": _bullets(_named_types(spec)),
        "Method": _bullets(document.get("method", ())),
        "Nulls": _paragraph(document.get("nulls", "")),
        "What it does not claim": _bullets(document.get("limitations", ())),
        "Use instead": _bullets(related),
        "Example": f"{_paragraph(example['title'])}\n\n{_code(example['input'])}\n\n"
        f"The reply holds:\n\n{_code(outcome)}",
    }
    body = [f"### {heading}\n\n{text}" for heading, text in sections.items() if text]
    return "\n\n".join([f"## {spec.name}", _paragraph(f"{spec.title}. {document['description']}"), *body])


def _fields(schema: Any, indent: str = "") -> Iterator[str]:
    for name, field in _keywords(schema).get("properties", {}).items():
        optional = "" if name in schema.get("required", ()) else ", optional"
        text = f"`{name}` ({_type_name(field)}{optional}) {_keywords(field).get('description', '')}"
        yield _paragraph(text, f"{indent}- ", f"{indent}  ")
        inner = _without_null(_keywords(field))
        inner = _keywords(inner.get("items", inner))
        if "title" not in inner:
            yield from _fields(inner, indent + "  ")


def _named_types(spec: Spec) -> list[str]:
    """A titled schema, such as a ratio, goes by its name in the fields and is spelt out once."""
    shapes = {}
    for root in (spec.input_schema, spec.output_schema):
        for schema in walk(root):
            if "title" in schema and schema is not root:
                required = schema.get("required", ())
                fields = [name if name in required else f"{name}?" for name in schema.get("properties", ())]
                untitled = {keyword: rule for keyword, rule in schema.items() if keyword != "title"}
                shapes[schema["title"]] = f"`{{{', '.join(fields)}}}`" if fields else _type_name(untitled)
    return [f"{title}: {shape}" for title, shape in sorted(shapes.items()) if shape != f"`{title}`"]


def _keywords(schema: Any) -> Schema:
    """`true` and `false` are schemas too."""
    return schema if isinstance(schema, dict) else {}


def _without_null(schema: Schema) -> Schema:
    options = map(_keywords, schema.get("anyOf", ()))
    return next((option for option in options if option.get("type") != "null"), schema)


def _type_name(schema: Any) -> str:
    schema = _keywords(schema)
    if "title" in schema:
        return str(schema["title"])
    if "enum" in schema:
        return " or ".join(map(json.dumps, schema["enum"]))
    if "const" in schema:
        return json.dumps(schema["const"])
    if "type" not in schema and (options := schema.get("anyOf") or schema.get("oneOf")):
        return " or ".join(dict.fromkeys(map(_type_name, options)))
    kind = schema.get("type", "any")
    if kind == "array":
        entry = _type_name(schema.get("items"))
        return f"list of ({entry})" if " or " in entry and not entry.endswith(")") else f"list of {entry}"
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
