"""Finds every fault in the specs, schemas and examples of some packs. The loader stops at the first."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from jsonschema.protocols import Validator

from confusion_tools.conformance.cases import json_line, stated_outcome
from confusion_tools.conformance.judging import reply_faults
from confusion_tools.conformance.portability import description_faults, input_schema_faults, unstated_bounds
from confusion_tools.conformance.reference import (
    input_validator_for,
    meta_validator,
    validator_for,
    violations,
)
from confusion_tools.conformance.wording import shown
from confusion_tools.runtime.catalogue import PackError, Spec, add_spec, read_document, spec_files
from confusion_tools.runtime.dispatcher import Runtime
from confusion_tools.runtime.errors import ToolError, choices, quote
from confusion_tools.runtime.limits import MAX_RESULT_CHARACTERS
from confusion_tools.runtime.locations import BUILTIN_PACK
from confusion_tools.runtime.schemas import SchemaFolder


class Finding(NamedTuple):
    file: Path
    message: str


class Lint:
    """The findings on the built-in pack and on `packs`. Notes are advice, and fail nothing."""

    def __init__(self, packs: Iterable[Path]) -> None:
        self.faults: list[Finding] = []
        self.notes: list[Finding] = []
        self.specs: dict[str, Spec] = {}
        self.examples_run = 0
        self._spec_format = validator_for(SchemaFolder().load("shared/spec.json"))
        for pack in dict.fromkeys([BUILTIN_PACK, *packs]):
            self._check_pack(pack)
        for spec in self.specs.values():
            self._report(spec.file, self._unknown_relatives(spec))

    def _report(self, file: Path, messages: Iterable[str]) -> None:
        for message in messages:
            if (finding := Finding(file, message)) not in self.faults:
                self.faults.append(finding)

    def _check_pack(self, pack: Path) -> None:
        try:
            files = spec_files(pack)
        except PackError as error:
            self._report(error.file, error.faults)
            return
        schema_files = sorted((pack / "schemas").rglob("[!.]*.json"))
        invalid = {file for file in schema_files if self._read_valid(file, meta_validator()) is None}
        schemas = SchemaFolder(pack)
        specs = [
            Spec(valid, file, schemas)
            for file in files
            if (valid := self._read_valid(file, self._spec_format))
        ]
        usable = [spec for spec in specs if self._check_spec(spec, spec.schema_file not in invalid)]
        samples = {spec.samples for spec in usable if spec.samples.is_dir()}
        try:
            runtime = Runtime(roots=samples, packs={pack} - {BUILTIN_PACK})
        except PackError as error:
            if not self.faults:
                self._report(error.file, error.faults)
            self.notes.append(Finding(pack, "its examples were not run, since it does not load"))
            runtime = None
        for spec in usable:
            self._check_examples(spec, runtime)

    def _read_valid(self, file: Path, validator: Validator) -> Any:
        """The document, or None once its faults are reported."""
        try:
            document = read_document(file)
            faults = list(violations(validator, document))
        except PackError as error:
            faults = error.faults
        except RecursionError:
            faults = ["nests too deep"]
        self._report(file, faults)
        return None if faults else document

    def _check_spec(self, spec: Spec, is_schema_valid: bool) -> bool:
        """Whether the tool is sound enough for its examples to be tried."""
        if spec.file.stem != spec.name:
            self._report(spec.file, [f"the file of the tool {spec.name} must be named {spec.name}.json"])
        self._report(spec.file, description_faults(spec))
        errors = list(spec.load_errors())
        has_schemas = is_schema_valid and all(error.file != spec.schema_file for error in errors)
        try:
            add_spec(self.specs, spec)
        except PackError as error:
            errors.append(error)
        for load_error in errors:
            # The faults of an invalid schema are listed already, in other words.
            if is_schema_valid or load_error.file != spec.schema_file:
                self._report(load_error.file, load_error.faults)
        if has_schemas:
            self._report(spec.schema_file, input_schema_faults(spec.input_schema))
            self.notes += [Finding(spec.schema_file, note) for note in unstated_bounds(spec.input_schema)]
        return has_schemas and not errors

    def _check_examples(self, spec: Spec, runtime: Runtime | None) -> None:
        for example in spec.examples:
            try:
                faults = list(_input_faults(spec, example))
                if runtime and not faults:
                    self.examples_run += 1
                    faults += _output_faults(spec, example, runtime)
            except re.error as error:
                faults = [f"jsonschema cannot read the pattern {shown(error.pattern)}"]
            self._report(spec.file, (f"example {shown(example['title'])}: {fault}" for fault in faults))

    def _unknown_relatives(self, spec: Spec) -> Iterator[str]:
        for index, related in enumerate(spec.document.get("related", ())):
            if (name := related["tool"]) not in self.specs:
                yield f"/related/{index}/tool: no tool {quote(name)}. {choices(name, self.specs, 'tools')}"


def _input_faults(spec: Spec, example: dict[str, Any]) -> Iterator[str]:
    if "result" in example:
        for fault in violations(input_validator_for(spec.input_schema), example["input"]):
            yield f"breaks the input schema at {fault}"


def _output_faults(spec: Spec, example: dict[str, Any], runtime: Runtime) -> Iterator[str]:
    try:
        result = runtime.call(spec.name, example["input"])
    except ToolError as error:
        if error.code == "internal_error" and (cause := error.__cause__):
            yield f"the tool failed with {type(cause).__name__}: {cause}"
        else:
            yield from reply_faults({"id": None, "error": error.to_json()}, stated_outcome(example), spec)
        return
    yield from reply_faults({"id": None, "result": result}, stated_outcome(example), spec)
    if (length := len(json_line(result).decode().rstrip())) > MAX_RESULT_CHARACTERS:
        yield f"the result has {length:,} characters; some clients cut one past {MAX_RESULT_CHARACTERS:,}"
