"""Parquet. A value stands for its JSON text, and a struct's fields are columns named a.b."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import duckdb

from confusion_tools.files.engine import Session
from confusion_tools.files.roots import UserFile
from confusion_tools.files.source import NUMBER_CELL, Opening, Source
from confusion_tools.files.sql import file_literal


class ParquetFile(Source):
    def __init__(self, session: Session, file: UserFile, opening: Opening) -> None:
        self.file = file
        self.read_as = {"format": "parquet"}
        location = file_literal(file.location)
        self._reader = f"read_parquet({location}, hive_partitioning = false)"
        try:
            described = session.run(f"FROM {self._reader} LIMIT 0").description
            nodes = iter(session.rows(f"SELECT name, num_children FROM parquet_schema({location})"))
        except (duckdb.InvalidInputException, duckdb.IOException):
            raise file.fault("it is not a Parquet file, or it is cut short.") from None
        # The names come from the file's own schema: DuckDB renames those that differ only in case.
        fields = zip(_tree(nodes).children, described, strict=True)
        leaves = [
            leaf
            for position, (field, (_, kind, *_)) in enumerate(fields, 1)
            for leaf in _leaves(field, f"#{position}", kind)
        ]
        self.columns = [name for name, _, _ in leaves]
        self._cells = [(cell, type_name) for _, cell, type_name in leaves]

    def select(self, aliases: Mapping[str, int], skip_blank_rows: bool) -> str:
        cells = (
            f"{_as_text(*self._cells[position], alias)} AS {alias}" for alias, position in aliases.items()
        )
        return f"SELECT {', '.join(cells)} FROM {self._reader}"


class _Field(NamedTuple):
    name: str
    children: list["_Field"]


def _tree(nodes: Iterator[tuple[Any, ...]]) -> _Field:
    name, children = next(nodes)
    return _Field(name, [_tree(nodes) for _ in range(children or 0)])


def _leaves(field: _Field, cell: str, kind: Any, prefix: str = "") -> Iterator[tuple[str, str, str]]:
    if kind.id != "struct":
        yield prefix + field.name, cell, kind.id
        return
    for position, (child, (_, inner)) in enumerate(zip(field.children, kind.children, strict=True), 1):
        yield from _leaves(child, f"struct_extract_at({cell}, {position})", inner, f"{prefix}{field.name}.")


def _as_text(cell: str, type_name: str, alias: str) -> str:
    # A 32-bit float goes through text, so that 0.7 is not read as 0.699999988.
    if alias == NUMBER_CELL and type_name == "double":
        return cell
    if type_name in ("double", "float"):
        return f"if(isnan({cell}), 'NaN', CAST({cell} AS VARCHAR))"
    if type_name == "blob":  # older writers do not mark text as such
        return f"coalesce(try(decode({cell})), 'md5:' || md5({cell}))"
    return f"CAST({f'to_json({cell})' if type_name in ('list', 'array', 'map') else cell} AS VARCHAR)"
