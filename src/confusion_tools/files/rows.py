"""The rows of a call: its file, joined on `id` to the files that hold the truth and the baseline.

Each row says which files it is in, so that no sample is lost in a join. Without a join, it is in all.
"""

from confusion_tools.files.class_columns import select
from confusion_tools.files.reading import Reading
from confusion_tools.files.spelling import cleaned
from confusion_tools.files.sql import literal
from confusion_tools.files.table import Column, Table
from confusion_tools.runtime.errors import ToolError, quote

# The name of each file in SQL: its table is NAME_rows, and its flag in_NAME.
_FILES = {"path": "path", "actualPath": "truth", "baselinePath": "baseline"}
FLAGS = ", ".join(f"in_{name}" for name in _FILES.values())
IN_EVERY_FILE = ", ".join(f"true AS in_{name}" for name in _FILES.values())
_READ_AS = {"path": "readAs", "actualPath": "actualReadAs", "baselinePath": "baselineReadAs"}
_OWN_FILES = {"/actual": "actualPath", "/baseline": "baselinePath"}
_MODEL_OUTPUTS = ("/predicted", "/baseline", "/score", "/confidence")
REPEATED_HEADER = (
    "repeats the header, as when files are joined end to end. Remove it, or read the parts with *"
)


class Rows:
    def __init__(self, reading: Reading, columns: dict[str, Column]) -> None:
        """`columns` is by alias."""
        request = reading.request
        self._session = reading.session
        fields = [field for field in _FILES if field in request]
        self.is_joined = len(fields) > 1
        self._ids = {"id": Column(request["id"], "/id")} if "id" in request else {}
        if self.is_joined and not self._ids:
            message = f"{fields[1]} needs id: the name of the column that identifies a sample in both files."
            raise ToolError("invalid_input", message, "/id")

        self._columns = {field: dict(self._ids) for field in fields}
        for alias, column in columns.items():
            own_file = _OWN_FILES.get(column.pointer, "path")
            self._columns[own_file if own_file in request else "path"][alias] = column
        self.tables = {
            field: reading.table(field, [column.name for column in self._columns[field].values()])
            for field in fields
        }
        if "actualPath" in request:
            self._look_beside_the_truth()
        self.read_as = {_READ_AS[field]: table.read_as for field, table in self.tables.items()}
        # With an id, the rows are loaded without the blank ones.
        self.may_be_blank = not self._ids and self.tables["path"].may_have_blank_rows
        if self._ids:
            # Every name is checked before the first long read.
            queries = {field: select(self.tables[field], self._columns[field]) for field in fields}
            for field, query in queries.items():
                self._load(field, query)

    def sql(self, numbered: bool = False, skip_blank_rows: bool = True, head: int | None = None) -> str:
        """A subquery with the columns, the three flags, `id` if given and, if `numbered`, `row` in `path`."""
        if not self._ids:
            rows = select(self.tables["path"], self._columns["path"], skip_blank_rows)
            rows = f"(FROM {rows} LIMIT {head})" if head else rows
            row = "row_number() OVER () AS row," if numbered else ""  # it confines the read to one thread
            return f"(SELECT {row} *, {IN_EVERY_FILE} FROM {rows})"
        joined = self._numbered("path")
        joined += " FULL JOIN truth_rows USING (id)" if "actualPath" in self.tables else ""
        joined += " LEFT JOIN baseline_rows USING (id)" if "baselinePath" in self.tables else ""
        loaded = [f"in_{name}" for field, name in _FILES.items() if field in self.tables]
        flags = [
            f"{f'in_{name} IS NOT NULL' if field in self.tables else 'true'} AS in_{name}"
            for field, name in _FILES.items()
        ]
        return f"(SELECT * EXCLUDE ({', '.join(loaded)}), {', '.join(flags)} FROM {joined})"

    def table_of(self, alias: str) -> Table:
        return self.tables[self._field_of(alias)]

    def has_row(self, alias: str) -> str:
        """The condition that a sample has a row in this column's file."""
        return f"in_{_FILES[self._field_of(alias)]}"

    def count(self, field: str) -> int:
        return int(self._session.row(f"SELECT count(*) FROM {_FILES[field]}_rows")[0])

    def place(self, alias: str, row: int | None, sample_id: str | None) -> str:
        """Where a cell is, for a message. `row` counts in `path`, so another file's is looked up."""
        field = self._field_of(alias)
        if field != "path":
            (row,) = self._session.row(
                f"""SELECT min(row) FROM {self._numbered(field)}
                WHERE id IS NOT DISTINCT FROM {literal(sample_id) if sample_id else "NULL"}"""
            )
        return f"row {row}" + (f" (id {quote(sample_id)})" if sample_id else "")

    def _field_of(self, alias: str) -> str:
        return next(field for field, columns in self._columns.items() if alias in columns)

    def _numbered(self, field: str) -> str:
        return f"(SELECT rowid + 1 AS row, * FROM {_FILES[field]}_rows)"

    def _look_beside_the_truth(self) -> None:
        """A column to slice by, weigh with or show may be in either file."""
        path, truth = self.tables["path"], self.tables["actualPath"]
        for alias, column in list(self._columns["path"].items()):
            is_movable = alias != "id" and column.pointer not in _MODEL_OUTPUTS
            if is_movable and not path.has(column.name) and truth.has(column.name):
                self._columns["actualPath"][alias] = self._columns["path"].pop(alias)

    def _load(self, field: str, query: str) -> None:
        name = _FILES[field]
        self._session.run(
            f"""CREATE TEMP TABLE {name}_rows AS
            SELECT * REPLACE (nullif({cleaned("id")}, '') AS id), true AS in_{name} FROM {query}"""
        )
        if self.is_joined:
            self._refuse_repeated_header(field)
        repeats = self._session.rows(
            f"""SELECT id, min(row) AS first, max(row), count(*) OVER () FROM {self._numbered(field)}
            WHERE id IS NOT NULL GROUP BY id HAVING count(*) > 1 ORDER BY first LIMIT 1"""
        )
        for repeated, first, last, count in repeats:
            raise self.tables[field].first.file.fault(
                f"the id {quote(repeated)} is in row {first} and again in row {last}; {count:,} "
                f"id{'s repeat' if count > 1 else ' repeats'} in all. A sample may have only one row."
            )

    def _refuse_repeated_header(self, field: str) -> None:
        table, columns = self.tables[field], self._columns[field]
        is_header = " AND ".join(
            f"trim({alias}) = {literal(table.heading(column).strip())}"
            for alias, column in columns.items()
            if alias in ("id", "actual", "predicted", "baseline")
        )
        for (row,) in self._session.rows(
            f"SELECT row FROM {self._numbered(field)} WHERE {is_header} LIMIT 1"
        ):
            raise table.first.file.fault(f"row {row} {REPEATED_HEADER}.")
