"""Reads a schema with every `$ref` replaced by its target, since many clients cannot follow one.

A reference names a file under the pack's `schemas/`, else under the built-in one. It never names a URL.
"""

from collections.abc import Callable, Iterator
from pathlib import Path
from posixpath import dirname, isfile, join, normpath
from typing import Any
from urllib.parse import unquote

import orjson

from confusion_tools.runtime.locations import BUILTIN_PACK

Schema = dict[str, Any]

_ONE_SCHEMA = frozenset(
    {"items", "additionalProperties", "propertyNames", "contains", "not", "if", "then", "else"}
    | {"unevaluatedItems", "unevaluatedProperties"}
)
_SCHEMA_LISTS = frozenset({"anyOf", "oneOf", "allOf", "prefixItems"})
_SCHEMA_MAPS = frozenset({"properties", "patternProperties", "dependentSchemas"})
_ANNOTATIONS = frozenset({"title", "description", "default", "examples"})
_DROPPED = frozenset({"$ref", "$defs", "$schema", "$id", "$comment"})


class SchemaFault(Exception):
    """A schema cannot be used, for the reason given."""


def map_subschemas(schema: Schema, change: Callable[[Schema], Schema]) -> Schema:
    """A copy of a schema with `change` applied to each schema directly inside it."""

    def changed(inner: Any) -> Any:
        return change(inner) if isinstance(inner, dict) else inner

    copy = dict(schema)
    for keyword, value in schema.items():
        if keyword in _ONE_SCHEMA:
            copy[keyword] = changed(value)
        elif keyword in _SCHEMA_LISTS and isinstance(value, list):
            copy[keyword] = [changed(inner) for inner in value]
        elif keyword in _SCHEMA_MAPS and isinstance(value, dict):
            copy[keyword] = {name: changed(inner) for name, inner in value.items()}
    return copy


def walk(schema: Schema) -> Iterator[Schema]:
    """A schema and every schema inside it."""
    pending = [schema]

    def remember(inner: Schema) -> Schema:
        pending.append(inner)
        return inner

    while pending:
        yield (current := pending.pop())
        map_subschemas(current, remember)


def check_own_rules(schema: Schema) -> None:
    """What JSON Schema's own meta-schema lets through, and the runtime cannot use."""
    for inner in walk(schema):
        units = inner.get("x-maxUtf16Length", 0)
        if type(units) is not int or units < 0:
            raise SchemaFault(f'"x-maxUtf16Length" must be a whole number of at least 0, not {units!r}')
        if "$dynamicRef" in inner:
            raise SchemaFault('"$dynamicRef" cannot be inlined; use "$ref"')


class SchemaFolder:
    """The `schemas/` folder of one pack."""

    def __init__(self, pack: Path = BUILTIN_PACK) -> None:
        self._folders = (pack / "schemas", BUILTIN_PACK / "schemas")
        self._documents: dict[str, Any] = {}

    def load(self, reference: str) -> Schema:
        try:
            return self._inline({"$ref": reference}, "", ())
        except RecursionError:
            raise SchemaFault("the schema nests too deep") from None

    def _inline(self, schema: Schema, file: str, followed: tuple[str, ...]) -> Schema:
        own = {keyword: value for keyword, value in schema.items() if keyword not in _DROPPED}
        own = map_subschemas(own, lambda inner: self._inline(inner, file, followed))
        if "$ref" not in schema:
            return own
        name, _, fragment = str(schema["$ref"]).partition("#")
        target_file = normpath(join(dirname(file), name)) if name else file
        reference = f"{target_file}#{fragment}"
        if ":" in name or target_file.startswith(("/", "..")):
            raise SchemaFault(f"$ref {schema['$ref']!r} is not a file under schemas/, and is never fetched")
        if reference in followed:
            raise SchemaFault(f"$ref {reference!r} refers to itself, so it has no bound")
        target = self._inline(self._find(target_file, fragment), target_file, (*followed, reference))
        try:
            return _merge(target, own, reference)
        except (TypeError, AttributeError):
            raise SchemaFault(f"a keyword in or beside $ref {reference!r} has the wrong type") from None

    def _find(self, file: str, fragment: str) -> Schema:
        if file not in self._documents:
            # Unlike Path.is_file, this never raises, whatever the name.
            found = next((folder / file for folder in self._folders if isfile(folder / file)), None)
            if found is None:
                raise SchemaFault(f"there is no file schemas/{file}")
            try:
                self._documents[file] = read_json(found)
            except (OSError, ValueError) as error:
                raise SchemaFault(f"schemas/{file} is not JSON: {error}") from None
        node = self._documents[file]
        for step in unquote(fragment).split("/")[1:]:
            node = node.get(step.replace("~1", "/").replace("~0", "~")) if isinstance(node, dict) else None
        if not isinstance(node, dict) or fragment[:1] not in ("", "/"):
            raise SchemaFault(f"schemas/{file} has no schema at #{fragment}")
        return node


def read_json(file: Path) -> Any:
    return orjson.loads(file.read_text(encoding="utf-8-sig"))


def _merge(target: Schema, own: Schema, reference: str) -> Schema:
    """One schema that means what a `$ref` and the keywords beside it mean together."""
    merged = target | own
    for keyword in target.keys() & own.keys() - _ANNOTATIONS:
        if keyword == "required":
            merged[keyword] = list(dict.fromkeys([*target[keyword], *own[keyword]]))
        elif keyword in ("maxItems", "maxLength", "x-maxUtf16Length", "maximum"):
            merged[keyword] = min(target[keyword], own[keyword])
        elif keyword in ("minItems", "minLength", "minimum"):
            merged[keyword] = max(target[keyword], own[keyword])
        elif keyword == "properties" and _can_share_properties(target, own):
            merged[keyword] = target[keyword] | own[keyword]
        elif target[keyword] != own[keyword]:
            raise SchemaFault(f"{keyword!r} stands both in {reference!r} and beside the $ref to it")
    return merged


def _can_share_properties(target: Schema, own: Schema) -> bool:
    both_open = "additionalProperties" not in target and "additionalProperties" not in own
    return both_open and not target["properties"].keys() & own["properties"].keys()
