"""A path's file or shards as one table, whose columns are found by name."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from confusion_tools.files.names import positions_of
from confusion_tools.files.roots import shown
from confusion_tools.files.source import Source
from confusion_tools.runtime.errors import ToolError, choices, listing, quote


class Column(NamedTuple):
    name: str
    # The input that named it.
    pointer: str


class Table:
    def __init__(self, sources: list[Source]) -> None:
        self.sources = sources
        self.first = sources[0]

    @property
    def read_as(self) -> dict[str, Any]:
        return self.first.read_as | ({"files": len(self.sources)} if len(self.sources) > 1 else {})

    @property
    def may_have_blank_rows(self) -> bool:
        return any(source.file.format in ("csv", "xlsx") for source in self.sources)

    def gather_columns(self) -> list[str]:
        """The first shard's, and then any fields that only later shards of records have."""
        known = set(self.first.columns)
        for shard in self.sources[1:]:
            for position, name in enumerate(shard.columns):
                if name not in known and not positions_of(name, self.first.columns):
                    self.first.borrow(shard, position)
                known.add(name)
        return self.first.columns

    def has(self, name: str) -> bool:
        return bool(self._positions(self.first, name))

    def heading(self, column: Column) -> str:
        """The column's name as the file spells it."""
        position = self._position(self.first, column)
        return self.first.columns[position]

    def total_of(self, column: Column) -> str | None:
        """The column's cell in what looks like a closing row of totals."""
        last = self.sources[-1]
        return dict(enumerate(last.totals())).get(self._position(last, column))

    def select(self, columns: Mapping[str, Column], skip_blank_rows: bool = True) -> str:
        """A subquery for the columns, by alias, in the order of the shards and their rows."""

        def positions(source: Source) -> dict[str, int]:
            return {alias: self._position(source, column) for alias, column in columns.items()}

        shards = (source.select(positions(source), skip_blank_rows) for source in self.sources)
        return f"({' UNION ALL '.join(shards)})"

    def _positions(self, source: Source, name: str) -> list[int]:
        if found := _own_positions(source, name):
            return found
        for shard in self.sources:
            if shard is not source and (found := _own_positions(shard, name)):
                source.borrow(shard, found[0])
                break
        return positions_of(name, source.columns)

    def _position(self, source: Source, column: Column) -> int:
        found = self._positions(source, column.name)
        if len(found) == 1:
            return found[0]
        name, file = quote(column.name), shown(source.file.name)
        spellings = {source.columns[position]: None for position in found}
        if len(spellings) == 1:
            raise source.file.fault(f"{len(found)} columns are named {name}. Rename all but one.")
        if spellings:
            message = f"In {file}, {name} could be any of {listing(spellings)}. Give one exactly."
        else:
            inner = [other for other in source.columns if other.startswith(column.name + ".")]
            others = choices(column.name, inner or source.columns, "columns")
            message = f"{file} has no column {name}. {others}"
        raise ToolError("invalid_input", message, column.pointer)


def _own_positions(source: Source, name: str) -> list[int]:
    if found := positions_of(name, source.columns):
        return found
    source.look_further(name)
    return positions_of(name, source.columns)
