"""The rows of a call: its file, joined on `id` to the files that hold the truth and the baseline.

Each row says which files it is in, so that no sample is lost in a join. Without a join, it is in all.
"""

from confusion_tools.files.reading import Reading
from confusion_tools.files.spelling import cleaned
from confusion_tools.files.table import Column, Table
from confusion_tools.runtime.errors import ToolError, quote

# The alias of each file in SQL, which also names its flag: in_path, in_truth, in_baseline.
_FILES = {"path": "path", "actualPath": "truth", "baselinePath": "baseline"}
_READ_AS = {"path": "readAs", "actualPath": "actualReadAs", "baselinePath": "baselineReadAs"}


class Rows:
    def __init__(self, reading: Reading, columns: dict[str, Column]) -> None:
        """`columns` is by alias. `actual` and `baseline` are in their own files, where those are given."""
        request = reading.request
        self._session = reading.session
        fields = [field for field in _FILES if field in request]
        self.is_joined = len(fields) > 1
        if self.is_joined and "id" not in request:
            message = f"{fields[1]} needs id: the name of the column that identifies a sample in both files."
            raise ToolError("invalid_input", message, "/id")
        self._id = Column(request["id"], "/id") if "id" in request else None

        own = {"actual": "actualPath", "baseline": "baselinePath"}
        home = {alias: own[alias] if own.get(alias) in request else "path" for alias in columns}
        self.tables: dict[str, Table] = {}
        for field in fields:
            wanted = [column.name for alias, column in columns.items() if home[alias] == field]
            self.tables[field] = reading.table(field, [*wanted, *([request["id"]] if self._id else [])])
        self._columns: dict[str, dict[str, Column]] = {field: {} for field in fields}
        for alias, column in columns.items():
            self._columns[self._home(column, home[alias], alias)][alias] = column
        self.read_as = {_READ_AS[field]: table.read_as for field, table in self.tables.items()}
        for field in fields:
            self.tables[field].select(self._columns[field])  # a wrong name is refused before any long read
        if self._id:
            for field in fields:
                self._load(field, self._id)

    def sql(self, numbered: bool = False, skip_blank_rows: bool = True) -> str:
        """A subquery with the columns, the three flags, `id` if given, and, if `numbered`, `row` in `path`."""
        if not self._id:
            rows = self.tables["path"].select(self._columns["path"], skip_blank_rows, numbered)
            return f"(SELECT *, true AS in_path, true AS in_truth, true AS in_baseline FROM {rows})"
        joined, flags = "(SELECT rowid + 1 AS row, * FROM path_rows) path", []
        for field, name in list(_FILES.items())[1:]:
            if field in self.tables:
                joined += f" {'FULL' if name == 'truth' else 'LEFT'} JOIN {name}_rows USING (id)"
            else:
                flags.append(f", true AS in_{name}")
        present = ", ".join(f"in_{_FILES[field]} IS NOT NULL AS in_{_FILES[field]}" for field in self.tables)
        return f"(SELECT * REPLACE ({present}){''.join(flags)} FROM {joined})"

    def table_of(self, alias: str) -> Table:
        return self.tables[self.field_of(alias)]

    def field_of(self, alias: str) -> str:
        return next(field for field, columns in self._columns.items() if alias in columns)

    def count(self, field: str) -> int:
        return int(self._session.row(f"SELECT count(*) FROM {_FILES[field]}_rows")[0])

    def place(self, alias: str, row: int | None, sample_id: str | None) -> str:
        """Where a cell is, for a message. `row` counts in `path`, so another file's is looked up."""
        field = self.field_of(alias)
        if field != "path":
            rows = f"(SELECT rowid + 1 AS row, id FROM {_FILES[field]}_rows)"
            ids = self._session.values({"id": "VARCHAR"}, [[sample_id]])
            (row,) = self._session.row(
                f"SELECT min(row) FROM {rows} a, {ids} b WHERE a.id IS NOT DISTINCT FROM b.id"
            )
        return f"row {row}" + (f" (id {quote(sample_id)})" if sample_id else "")

    def _home(self, column: Column, field: str, alias: str) -> str:
        """A column to slice by, weigh with or show may also stand beside the truth."""
        is_prediction = alias in ("predicted", "baseline") or column.pointer in ("/score", "/confidence")
        truth = self.tables.get("actualPath")
        if truth and not is_prediction and not self.tables[field].has(column.name) and truth.has(column.name):
            return "actualPath"
        return field

    def _load(self, field: str, id_column: Column) -> None:
        name, table = _FILES[field], self.tables[field]
        rows = table.select({"id": id_column} | self._columns[field])
        self._session.run(
            f"""CREATE TEMP TABLE {name}_rows AS
            SELECT * REPLACE (nullif({cleaned("id")}, '') AS id), true AS in_{name} FROM {rows}"""
        )
        repeats = self._session.rows(
            f"""SELECT id, min(rowid) + 1 AS first, max(rowid) + 1, count(*) OVER () FROM {name}_rows
            WHERE id IS NOT NULL GROUP BY id HAVING count(*) > 1 ORDER BY first LIMIT 1"""
        )
        for repeated, first, last, count in repeats:
            raise table.first.file.fault(
                f"the id {quote(repeated)} is in row {first} and again in row {last}; {count:,} "
                f"id{'s repeat' if count > 1 else ' repeats'} in all. A sample may have only one row."
            )
