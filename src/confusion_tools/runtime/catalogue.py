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
from confusion_tools.runtime.schemas import Schema, SchemaFault, SchemaFolder, check_own_rules, read_json
from confusion_tools.runtime.validation import Validator


class PackError(Exception):
    """A pack cannot be loaded. The message names the file and the fault."""

    def __init__(self, file: Path, *faults: object) -> None:
        self.file = file
        self.faults = [str(fault) for fault in faults]
        super().__init__(file, *self.faults)

    def __str__(self) -> str:
        return f"{self.file}: {'; '.join(self.faults)}"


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
        if faults := list(unbounded_places(schema)):
            raise PackError(self.schema_file, *faults)
        return schema

    @cached_property
    def output_schema(self) -> Schema:
        """Describes `{"result": ...}`."""
        schema = self._load_schema("output")
        if schema.get("type") != "object" or "result" not in schema.get("properties", {}):
            raise PackError(self.schema_file, 'output: must describe an object with a "result" property')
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

    @property
    def schema_file(self) -> Path:
        return self.pack / "schemas" / str(self.document["schema"])

    def load_errors(self) -> Iterator[PackError]:
        """Verifies and loads every part now. It slows a start, so only `check` does it for built-in tools."""
        for part in ("input", "output", "handler", "reader"):
            try:
                if part in ("input", "output"):
                    self._verify_schema(part)
                    getattr(self, f"{part}_validator")
                else:
                    getattr(self, part)
            except PackError as error:
                yield error

    def _load_schema(self, part: str) -> Schema:
        try:
            return self._schemas.load(f"{self.document['schema']}#/$defs/{part}")
        except SchemaFault as fault:
            raise PackError(self.schema_file, fault) from None

    def _verify_schema(self, part: str) -> None:
        schema = self._load_schema(part)
        try:
            jsonschema_rs.Draft202012Validator(schema, offline=True)
            check_own_rules(schema)
        except jsonschema_rs.ValidationError as error:
            place = part + pointer(error.instance_path)
            raise PackError(self.schema_file, f"{place}: {error.message}") from None
        except (SchemaFault, ValueError, jsonschema_rs.ReferencingError) as fault:
            raise PackError(self.schema_file, f"{part}: {fault}") from None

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
        schemas = SchemaFolder(pack)
        for file in spec_files(pack):
            document = read_document(file)
            if not spec_format.accepts(document, b""):
                raise PackError(file, _spec_fault(spec_format, document))
            spec = Spec(document, file, schemas)
            add_spec(catalogue, spec)
            if not spec.is_builtin and (error := next(spec.load_errors(), None)):
                raise error
    return catalogue


def spec_files(pack: Path) -> list[Path]:
    files = sorted(file for file in (pack / "tools").glob("*.json") if not file.name.startswith("."))
    if not files:
        raise PackError(pack, "not a tool pack: it has no tools/NAME.json")
    return files


def read_document(file: Path) -> Any:
    try:
        return read_json(file)
    except (OSError, ValueError) as error:
        raise PackError(file, f"not JSON: {error}") from None


def add_spec(catalogue: dict[str, Spec], spec: Spec) -> None:
    earlier = catalogue.setdefault(spec.name, spec)
    if earlier is not spec:
        raise PackError(spec.file, f"duplicate tool: {spec.name!r} is already defined in {earlier.file}")


def _spec_fault(spec_format: Validator, document: Any) -> str:
    try:
        fault = spec_format.fault(document)
    except ValueError:  # the library gives up
        fault = None
    return f"{fault.path or 'the spec'}: {fault.message}" if fault else "the spec nests too deep"
