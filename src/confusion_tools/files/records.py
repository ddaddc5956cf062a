"""JSON Lines, and JSON arrays of records. Every value is read as text, so its type may change at any row."""

import json
import os
import re
from collections.abc import Mapping
from typing import Any

import orjson

from confusion_tools.files.engine import Session
from confusion_tools.files.roots import UserFile
from confusion_tools.files.source import Opening, Source
from confusion_tools.files.sql import file_literal, literal
from confusion_tools.files.text import TextFile
from confusion_tools.runtime.errors import ToolError, pointer, quote

_SAMPLED_RECORDS = 200
# Records that use data as keys have no end of shapes, or of columns.
_MAX_SHAPES = 10_000
_MAX_DEPTH = 16
# Finding the line of a fault in one document takes it all into memory.
_MAX_DIAGNOSED_BYTES = 32 << 20


class RecordFile(Source):
    def __init__(self, session: Session, file: UserFile, opening: Opening) -> None:
        self.file = file
        self.columns = []
        self._session = session
        self._text = text = TextFile(session, file, opening.encoding, opening.thorough)
        self._keys: dict[tuple[str, ...], None] = {}
        self.read_as = {"format": file.format, "encoding": text.encoding}
        self.can_be_tidier = not opening.thorough
        self._location = file.location if text.is_plain_utf8 and not opening.thorough else text.copy()
        with text.open() as source:
            is_array = source.read(1 << 16).lstrip().startswith("[")
        self._form = (
            "array" if is_array else "newline_delimited" if file.format == "jsonl" else "unstructured"
        )
        self._describes_all = not opening.wanted

    def find_columns(self) -> None:
        if self._form == "array" and not self._ends_with(b"]"):  # DuckDB accepts one cut short at a comma
            self.diagnose()
            raise self.file.fault("its array is never closed. The file may be cut short.")
        sample = f"(FROM {self._reader('read_json_objects')} LIMIT {_SAMPLED_RECORDS})"
        self._add_columns(self._reader("read_json_objects") if self._describes_all else sample)
        if self.columns and self._form != "unstructured":
            return
        (sampled,) = self._session.row(f"SELECT count(*) FROM {sample}")
        if sampled == 0:
            raise self.file.fault("it has no records.")
        if sampled == 1 and self._form == "unstructured":
            raise self.file.fault(
                'it holds one JSON value; wanted an array of records, such as [{"actual": "a", ...}, ...]. '
                'In pandas, write it with to_json(orient="records").'
            )

    def look_further(self, name: str) -> None:
        # Searching the text first is ten times faster than taking every record apart.
        word = max(re.findall("[a-z0-9_]+", name.lower()), key=len, default="")
        self._add_columns(f"{self._reader('read_json_objects')} WHERE contains(lower(json), '{word}')")

    def borrow(self, shard: Source, position: int) -> None:
        if isinstance(shard, RecordFile):
            self._keys[list(shard._keys)[position]] = None
            self._list_columns()

    def select(self, aliases: Mapping[str, int], skip_blank_rows: bool) -> str:
        every = list(self._keys)
        keys = {alias: every[position] for alias, position in aliases.items()}
        outer = list(dict.fromkeys(path[0] for path in keys.values()))
        names = {name.lower() for name in outer if name and "\0" not in name}
        # For each column of the source, the paths within it. Each extraction parses its JSON again.
        paths: dict[str, list[str]] = {}

        def extracted(column: str, path: tuple[str, ...]) -> str:
            paths.setdefault(column, []).append(literal(pointer(path) or "$"))
            return f"in_{column}[{len(paths[column])}]"

        if len(names) < len(outer):  # keys that cannot be the names of DuckDB's columns
            cells = {alias: extracted("json", path) for alias, path in keys.items()}
            source = self._reader("read_json_objects")
        else:
            nested = {path[0] for path in keys.values() if len(path) > 1}
            columns = {name: f"c{position}" for position, name in enumerate(outer)}
            cells = {
                alias: extracted(columns[name], tuple(inner)) if name in nested else columns[name]
                for alias, (name, *inner) in keys.items()
            }
            types = ", ".join(
                f"{literal(name)}: '{'JSON' if name in nested else 'VARCHAR'}'" for name in outer
            )
            reader = self._reader("read_json", f", records = true, columns = {{{types}}}")
            source = f"{reader} t({', '.join(columns.values())})"
        lists = "".join(
            f", json_extract_string({column}, [{', '.join(inner)}]) AS in_{column}"
            for column, inner in paths.items()
        )
        selected = ", ".join(f"{cell} AS {alias}" for alias, cell in cells.items())
        return f"SELECT {selected} FROM (SELECT *{lists} FROM {source})"

    def diagnose(self) -> None:
        if self._form == "newline_delimited":
            for number, line in enumerate(self._text.lines(), 1):
                if line.strip(" \t\n\x1a") and not isinstance(self._parse(line.rstrip("\n"), number), dict):
                    raise self.file.fault(f"line {number} is not a record: it starts {quote(line)}.")
        elif self._location.stat().st_size <= _MAX_DIAGNOSED_BYTES:
            with self._text.open() as source:
                document = source.read().rstrip()
            decode, position = json.JSONDecoder().raw_decode, 0
            try:
                while found := re.compile(r"\S").search(document, position):
                    if position and self._form == "array":
                        raise json.JSONDecodeError("More follows the array", document, found.start())
                    _, position = decode(document, found.start())
            except json.JSONDecodeError as error:
                raise self._malformed(error.lineno, error) from None
            except RecursionError:
                raise self.file.fault("its values are nested too deep.") from None

    def _parse(self, line: str, number: int) -> Any:
        try:
            return orjson.loads(line)
        except orjson.JSONDecodeError as error:
            # Python writes these, and DuckDB reads them.
            if (finite := re.sub(r"-?Infinity|NaN", "0", line)) != line:
                return self._parse(finite, number)
            raise self._malformed(number, error) from None

    def _malformed(self, line: int, error: json.JSONDecodeError) -> ToolError:
        return self.file.fault(
            f"line {line} is not complete JSON: {error.msg}, at column {error.colno}. It may be cut short."
        )

    def _reader(self, function: str, options: str = "") -> str:
        return f"""{function}({file_literal(self._location)}, format = '{self._form}',
            compression = 'uncompressed', hive_partitioning = false{options})"""

    def _add_columns(self, records: str) -> None:
        """Those of the commonest shape of record come first."""
        shapes = self._session.rows(
            f"""SELECT json_structure(json) FROM {records}
            GROUP BY 1 ORDER BY count(*) DESC, 1 LIMIT {_MAX_SHAPES}"""
        )
        for (shape,) in shapes:
            try:
                structure = orjson.loads(shape)
            except orjson.JSONDecodeError:
                raise self.file.fault("its values are nested too deep.") from None
            if isinstance(structure, dict):
                self._add_keys(structure, ())
            elif structure not in ("NULL", "JSON"):  # those of null and {}
                self.diagnose()
                raise self.file.fault('it holds values that are not records; wanted {"actual": "a", ...}.')
        self._list_columns()

    def _list_columns(self) -> None:
        self.columns = [".".join(path) for path in self._keys]

    def _add_keys(self, structure: dict[str, Any], outer: tuple[str, ...]) -> None:
        for key, inner in structure.items():
            if isinstance(inner, dict) and inner and len(outer) < _MAX_DEPTH:
                self._add_keys(inner, (*outer, key))
            else:
                self._keys[(*outer, key)] = None

    def _ends_with(self, ending: bytes) -> bool:
        with self._location.open("rb") as source:
            source.seek(max(0, source.seek(0, os.SEEK_END) - (1 << 16)))
            return source.read().rstrip().endswith(ending)
