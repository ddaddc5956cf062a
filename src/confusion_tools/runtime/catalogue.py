"""Loads the specs of the built-in pack and of users' packs. A bad or duplicate spec fails at load."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import jsonschema_rs

from confusion_tools.runtime.bounds import unbounded_places
from confusion_tools.runtime.errors import pointer
from confusion_tools.runtime.importing import import_function
from confusion_tools.runtime.locations import BUILTIN_PACK
from confusion_tools.runtime.schemas import Schema, SchemaFault, SchemaFolder, read_json
from confusion_tools.runtime.validation import Validator


class PackError(Exception):
    """A pack cannot be loaded. The message names the file and the fault."""

    def __init__(self, file: Path, fault: object) -> None:
        super().__init__(f"{file}: {fault}")


class Spec:
    """One tool. Its schemas and functions load on first use, so a process pays only for what it calls."""

    def __init__(self, document: dict[str, Any], file: Path, schemas: SchemaFolder) -> None:
        self.document = document
        self.file = file
        self.pack = file.parent.parent
        self.is_builtin = self.pack == BUILTIN_PACK
        self.name: str = document["name"]
        self.title: str = document["title"]
        self.when_to_use: str = document["whenToUse"]
        self.examples: list[dict[str, Any]] = document["examples"]
        self.reads_files = "reader" in document
        # The root for the paths in `examples`.
        self.samples = file.parent / "samples"
        self._schemas = schemas

    def __repr__(self) -> str:
        return f"<Spec {self.name}>"

    @property
    def description(self) -> str:
        """What a model is told: what the tool does, how to read nulls, and when to use another."""
        related = [f"{other['when']}: {other['tool']}." for other in self.document.get("related", ())]
        return " ".join(filter(None, [self.document["description"], self.document.get("nulls"), *related]))

    @cached_property
    def input_schema(self) -> Schema:
        """Closed, bounded and free of `$ref`."""
        schema = self._load_schema("input")
        if fault := next(unbounded_places(schema), None):
            raise PackError(self._schema_file, fault)
        return schema

    @cached_property
    def output_schema(self) -> Schema:
        """Describes `{"result": ...}`."""
        schema = self._load_schema("output")
        if schema.get("type") != "object" or "result" not in schema.get("properties", {}):
            raise PackError(self._schema_file, 'output: must describe an object with a "result" property')
        return schema

    @cached_property
    def input_validator(self) -> Validator:
        return Validator(self.input_schema)

    @cached_property
    def output_validator(self) -> Validator:
        return Validator(self.output_schema)

    @cached_property
    def handler(self) -> Callable[..., Any]:
        return self._import("handler")

    @cached_property
    def reader(self) -> Callable[..., Any] | None:
        return self._import("reader") if self.reads_files else None

    def load_fully(self) -> None:
        """Raises now any `PackError` that first use would."""
        for part in ("input_validator", "output_validator", "handler", "reader"):
            getattr(self, part)

    @property
    def _schema_file(self) -> Path:
        return self.pack / "schemas" / str(self.document["schema"])

    def _load_schema(self, part: str) -> Schema:
        try:
            schema = self._schemas.load(f"{self.document['schema']}#/$defs/{part}")
            if not self.is_builtin:  # `check` does this for the built-in ones, and it slows a start
                jsonschema_rs.Draft202012Validator(schema, offline=True)
        except (SchemaFault, TypeError, jsonschema_rs.ReferencingError) as fault:
            raise PackError(self._schema_file, fault) from None
        except jsonschema_rs.ValidationError as error:
            raise PackError(
                self._schema_file, f"{part}{pointer(error.instance_path)}: {error.message}"
            ) from None
        return schema

    def _import(self, role: str) -> Callable[..., Any]:
        reference = self.document[role]
        try:
            return import_function(reference, None if self.is_builtin else self.pack)
        except (Exception, SystemExit) as error:  # a pack's module may raise anything
            fault = f"the {role} {reference!r} does not load: {type(error).__name__}: {error}"
            raise PackError(self.file, fault) from error


def load_catalogue(packs: Iterable[Path]) -> dict[str, Spec]:
    spec_format = Validator(SchemaFolder().load("shared/spec.json"))
    catalogue: dict[str, Spec] = {}
    for pack in dict.fromkeys([BUILTIN_PACK, *packs]):
        for spec in _read_pack(pack, spec_format):
            if spec.name in catalogue:
                earlier = catalogue[spec.name].file
                raise PackError(spec.file, f"duplicate tool: {spec.name!r} is already defined in {earlier}")
            if not spec.is_builtin:
                spec.load_fully()
            catalogue[spec.name] = spec
    return catalogue


def _read_pack(pack: Path, spec_format: Validator) -> Iterator[Spec]:
    schemas = SchemaFolder(pack)
    files = sorted(file for file in (pack / "tools").glob("*.json") if not file.name.startswith("."))
    if not files:
        raise PackError(pack, "not a tool pack: it has no tools/NAME.json")
    for file in files:
        try:
            document = read_json(file)
        except (OSError, ValueError) as error:
            raise PackError(file, f"not JSON: {error}") from None
        if not spec_format.accepts(document, b"") and (fault := spec_format.fault(document)):
            raise PackError(file, f"{fault.path or 'the spec'}: {fault.message}")
        yield Spec(document, file, schemas)
