"""What each kind of file offers: named columns, and SQL that reads them as text."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from confusion_tools.files.roots import UserFile

# The alias of the column that a tool reads as a number. A source that holds doubles may keep them.
NUMBER_CELL = "number_cell"


class Opening(NamedTuple):
    """How to open a file."""

    # The columns that it should have. Empty when all are wanted.
    wanted: Collection[str]
    encoding: str | None
    sheet: str | None
    # Whether to spend time on tidying it, because DuckDB refused it as it is.
    thorough: bool
    # Whether threads failed to find where its rows start, among quoted line breaks.
    one_thread: bool


class Source(ABC):
    file: UserFile
    columns: list[str]
    # For the result: how the file was read.
    read_as: dict[str, Any]
    # Whether opening it thoroughly could change what DuckDB sees.
    can_be_tidier = False

    @abstractmethod
    def select(self, aliases: Mapping[str, int], skip_blank_rows: bool) -> str:
        """A query for the columns at these positions, in file order. An empty cell is NULL or blank text."""

    def find_columns(self) -> None:  # noqa: B027 (a header is found on opening)
        """Fills `columns`, where that takes a query. A failure of it can then be diagnosed."""

    def look_further(self, name: str) -> None:  # noqa: B027 (most files list every column at the start)
        """Adds to `columns` any column of this name that first appears later in the file."""

    def borrow(self, shard: "Source", position: int) -> None:  # noqa: B027 (a header lists every column)
        """Adds another shard's column, as empty, if this kind of file may leave out empty fields."""

    def totals(self) -> list[str]:
        """The cells of the last row, if it looks like a spreadsheet's row of totals."""
        return []

    def diagnose(self) -> None:  # noqa: B027 (binary files have no lines)
        """Raises `bad_file` with the line of the first fault, if it finds one."""
