"""Parquet. A value stands for its JSON text, and a struct's fields are columns named a.b."""

from collections.abc import Iterator, Mapping
from typing import Any

import duckdb

from confusion_tools.files.engine import Session
from confusion_tools.files.roots import UserFile
from confusion_tools.files.source import NUMBER_CELL, Opening, Source
from confusion_tools.files.sql import file_literal, literal


class ParquetFile(Source):
    def __init__(self, session: Session, file: UserFile, opening: Opening) -> None:
        self.file = file
        self.read_as = {"format": "parquet"}
        self._reader = (
            f"read_parquet({file_literal(file.location)}, hive_partitioning = false, binary_as_string = true)"
        )
        try:
            described = session.run(f"FROM {self._reader} LIMIT 0").description
        except (duckdb.InvalidInputException, duckdb.IOException):
            raise file.fault("it is not a Parquet file, or it is cut short.") from None
        leaves = [
            leaf
            for position, (name, kind, *_) in enumerate(described, 1)
            for leaf in _leaves(name, f"#{position}", kind)
        ]
        self.columns = [name for name, _, _ in leaves]
        self._cells = [(cell, type_name) for _, cell, type_name in leaves]

    def select(self, aliases: Mapping[str, int], skip_blank_rows: bool) -> str:
        cells = (
            f"{_as_text(*self._cells[position], alias)} AS {alias}" for alias, position in aliases.items()
        )
        return f"SELECT {', '.join(cells)} FROM {self._reader}"


def _leaves(name: str, cell: str, kind: Any) -> Iterator[tuple[str, str, str]]:
    if kind.id != "struct":
        yield name, cell, kind.id
        return
    for field, inner in kind.children:
        yield from _leaves(f"{name}.{field}", f"struct_extract({cell}, {literal(field)})", inner)


def _as_text(cell: str, type_name: str, alias: str) -> str:
    # A 32-bit float goes through text, so that 0.7 is not read as 0.699999988.
    if alias == NUMBER_CELL and type_name == "double":
        return cell
    return f"CAST({f'to_json({cell})' if type_name in ('list', 'array', 'map') else cell} AS VARCHAR)"
