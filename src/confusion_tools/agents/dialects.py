"""An input schema in the part of JSON Schema that a vendor takes.

The runtime validates against the whole schema, so a dialect may loosen it but never tightens it.
A rule that is dropped is said in the description.
"""

from collections.abc import Set
from typing import Any

from confusion_tools.agents.rule_words import about_entries, in_words
from confusion_tools.runtime.limits import MAX_STRING_UNITS
from confusion_tools.runtime.schemas import Schema, map_subschemas, walk

_UNITS = "x-maxUtf16Length"
_SHAPE = frozenset({"type", "description", "enum", "items", "properties", "required", "additionalProperties"})
_STRICT_BOUNDS = frozenset(
    {"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minItems", "maxItems"}
)
# Anthropic refuses a whole request for one of these at the root, also when it comes through an MCP client.
_COMBINATORS = frozenset({"anyOf", "oneOf", "allOf"})
_NULL = {"type": "null"}
_JSON_TYPES = {str: "string", bool: "boolean", int: "integer", float: "number", type(None): "null"}


def without_own_keywords(schema: Schema) -> Schema:
    standard = {keyword: rule for keyword, rule in schema.items() if not keyword.startswith("x-")}
    return map_subschemas(standard, without_own_keywords)


def full_schema(input_schema: Schema) -> Schema:
    """For MCP and Anthropic."""
    schema = _standard(input_schema)
    return _keeping(schema.keys() - _COMBINATORS, schema)


def strict_schema(input_schema: Schema) -> Schema:
    """For OpenAI's strict mode, where every property is required and null stands for one left out."""
    return _all_required(_reduced(_standard(input_schema), _SHAPE | _STRICT_BOUNDS))


def gemini_schema(input_schema: Schema) -> Schema:
    """Without bounds, since Gemini refuses a schema with large ones."""
    return _reduced(_standard(input_schema), _SHAPE)


def _standard(input_schema: Schema) -> Schema:
    """The limit on every string is said once, at the root, and not at each of twenty fields."""
    schema = without_own_keywords(_with_unit_bounds_in_words(input_schema))
    if any("maxLength" in inner for inner in walk(schema)):
        return _saying([f"Any string has at most {MAX_STRING_UNITS:,} UTF-16 code units."], schema)
    return schema


def _with_unit_bounds_in_words(schema: Schema) -> Schema:
    schema = map_subschemas(schema, _with_unit_bounds_in_words)
    return _keeping(schema.keys() - {_UNITS}, schema)


def _reduced(schema: Schema, keywords: Set[str], said_above: str = "") -> Schema:
    """`said_above` is what the description of the list around this schema says of its entries."""
    said_of_entries = f"{said_above} {about_entries(schema.get('description', ''))}"
    schema = _in_common_shape(schema)
    # Beside a type, alternatives are further rules and not shapes, and OpenAI refuses them.
    schema = _keeping(keywords if "type" in schema else keywords | {"anyOf"}, schema, said_above)
    return map_subschemas(
        schema, lambda inner: _reduced(inner, keywords, "" if "properties" in schema else said_of_entries)
    )


def _in_common_shape(schema: Schema) -> Schema:
    """Rewrites what some vendor lacks with what all have. What the new form loses stays, to be said."""
    schema = dict(schema)
    if "const" in schema:
        schema["enum"] = [schema.pop("const")]
    if "enum" in schema and "type" not in schema:
        schema |= _type_of(schema["enum"])
    if "type" not in schema and (alternatives := schema.pop("anyOf", None) or schema.pop("oneOf", None)):
        schema["anyOf"] = _possible(alternatives)
    if "prefixItems" in schema or schema.get("items") is False:
        entries = _possible([*schema.get("prefixItems", ()), schema.get("items")])
        schema["items"] = entries[0] if len(entries) == 1 else {"anyOf": entries}
    if schema.get("additionalProperties") is False:
        fields = schema.get("properties", {})
        schema["properties"] = {name: field for name, field in fields.items() if field is not False}
    return schema


def _type_of(values: list[Any]) -> Schema:
    types = list(dict.fromkeys(_JSON_TYPES.get(type(value)) for value in values))
    return {} if None in types else {"type": types[0] if len(types) == 1 else types}


def _possible(schemas: list[Any]) -> list[Schema]:
    """No vendor takes `false` as a schema, or an empty list of alternatives."""
    return [schema for schema in schemas if isinstance(schema, dict)] or [_NULL]


def _all_required(schema: Schema) -> Schema:
    schema = map_subschemas(schema, _all_required)
    if "properties" not in schema:
        return schema
    required = schema.get("required", ())
    fields = {
        name: field if name in required else _or_null(field) for name, field in schema["properties"].items()
    }
    return schema | {"properties": fields, "required": list(fields)}


def _or_null(schema: Schema) -> Schema:
    shape = {keyword: rule for keyword, rule in schema.items() if keyword != "description"}
    alternatives = shape["anyOf"] if shape.keys() == {"anyOf"} else [shape]
    nullable = {"anyOf": alternatives if _NULL in alternatives else [*alternatives, _NULL]}
    return _saying([schema.get("description", "")], nullable)


def _keeping(keywords: Set[str], schema: Schema, said_above: str = "") -> Schema:
    kept = {keyword: rule for keyword, rule in schema.items() if keyword in keywords}
    dropped = {keyword: rule for keyword, rule in schema.items() if keyword not in keywords}
    return _saying(in_words(dropped, f"{said_above} {schema.get('description', '')}"), kept)


def _saying(sentences: list[str], schema: Schema) -> Schema:
    if not any(sentences):
        return schema
    opening = schema.get("description", "").rstrip()
    full_stop = "." if opening[-1:].isalnum() else ""
    return schema | {"description": " ".join([opening + full_stop, *sentences]).lstrip()}
