"""The scored samples of a call: every tool that has `actual` starts here.

One pass groups the rows by their label cells. The classes, the accounting and the checks all come from
those groups, so they cost little. A tool then queries the table `coded`, or, if it needs single rows,
`coded_rows()`. Both hold the scored samples alone, with:

    actual_code                 the index of the class
    COLUMN_code, COLUMN_value   for each prediction column: a class index, REJECTED or UNKNOWN, and the text
    samples, amount             in `coded`: the number of samples, and their weight
"""

from collections import Counter
from collections.abc import Sequence

from confusion_tools.files.classes import MAX_CLASSES, REJECTED, UNKNOWN, Classes, too_many_classes
from confusion_tools.files.label_rules import LabelRules, Spelling
from confusion_tools.files.numbers import HAS_COMMA, NUMBER_KINDS
from confusion_tools.files.reading import Reading
from confusion_tools.files.rows import Rows
from confusion_tools.files.source import NUMBER_CELL
from confusion_tools.files.spelling import is_blank, likeness, longest_alike
from confusion_tools.files.table import Column
from confusion_tools.runtime.errors import ToolError, listing, quote

# Padding and case can give one class several spellings.
_MAX_SPELLINGS = 10 * MAX_CLASSES
_FLAGS = "in_path, in_truth, in_baseline"
COMPLETE = "(in_path AND in_baseline)"


class Samples:
    def __init__(self, reading: Reading, shown: Sequence[Column] = ()) -> None:
        """Reads the columns that the request names. `shown` adds others, as shown0, shown1 and so on."""
        self.request = request = reading.request
        self.session = reading.session
        self.rules = LabelRules(reading)
        self.predictions = [field for field in ("predicted", "baseline") if field in request]
        self.number_field = next((field for field in NUMBER_KINDS if field in request), None)
        aliases = {field: field for field in ("actual", *self.predictions)}
        aliases |= {"slice": "by"} if "by" in request else {}
        self._keys = list(aliases)
        aliases |= {NUMBER_CELL: self.number_field} if self.number_field else {}
        self.columns = {alias: Column(request[field], f"/{field}") for alias, field in aliases.items()}
        self.rows = Rows(
            reading, self.columns | {f"shown{index}": column for index, column in enumerate(shown)}
        )

        self._group_rows()
        self.accounting = dict.fromkeys(("read", "scored", "unlabelled", "unmatched", "missing"), 0)
        self._values: dict[str | None, str] = {}
        self.classes = Classes(self._account(), self.rules)
        self._actual_codes = self.session.values(
            {"cell": "VARCHAR", "code": "INTEGER", "value": "VARCHAR", "class": "VARCHAR"},
            [
                (cell, self.classes.index[label], value, label)
                for cell, value in self._values.items()
                for label in [self.classes.class_of[value]]
            ],
        )
        self._refuse_missing()
        self.session.run(f"CREATE TEMP TABLE coded AS {self._coded('groups')}; DROP TABLE groups")

    def coded_rows(self, numbered: bool = False) -> str:
        """A subquery that reads the rows again."""
        return f"({self._coded(self.rows.sql(numbered, numbered or self._has_blank_rows))})"

    def _group_rows(self) -> None:
        kind = NUMBER_KINDS.get(self.number_field or "")
        amount = kind.total if kind and kind.total else "count(*)"
        measures = f"count(*) AS rows, {amount} AS amount"
        measures += f", {amount if self.number_field == 'count' else 'count(*)'} AS samples"
        if kind:
            measures += f", bool_or(({kind.fits}) IS NOT true) AS unfit, bool_or({HAS_COMMA}) AS has_comma"

        def group(skip_blank_rows: bool) -> None:
            self.session.run(
                f"""CREATE OR REPLACE TEMP TABLE groups AS SELECT {", ".join(self._keys)}, {_FLAGS}, {measures}
                FROM {self.rows.sql(skip_blank_rows=skip_blank_rows)} GROUP BY ALL"""
            )

        # Telling a blank row takes every column of the file, so that is done only if there may be one.
        group(skip_blank_rows=False)
        blank = " AND ".join(map(is_blank, self._keys))
        self._has_blank_rows = (
            "id" not in self.request
            and self.rows.tables["path"].may_have_blank_rows
            and bool(self.session.rows(f"FROM groups WHERE {blank} LIMIT 1"))
        )
        if self._has_blank_rows:
            group(skip_blank_rows=True)

    def _account(self) -> Counter[Spelling]:
        """Puts each row under one heading of the accounting, and returns the truth's values."""
        cells = f"""SELECT actual, {_FLAGS}, CAST(sum(rows) AS BIGINT) FROM groups GROUP BY ALL
            LIMIT {_MAX_SPELLINGS}"""
        found = self.session.rows(
            f"SELECT *, {likeness('value')} FROM (SELECT *, {self.rules.value_sql('actual')} AS value FROM ({cells}))"
        )
        if len(found) == _MAX_SPELLINGS:
            raise too_many_classes()
        accounting, spellings, baseline_matched = self.accounting, Counter[Spelling](), 0
        for cell, in_path, in_truth, in_baseline, rows, value, alike in found:
            if in_truth and value:
                spellings[Spelling(value, alike)] += rows
                self._values[cell] = value
                accounting["missing"] += 0 if in_path and in_baseline else rows
            baseline_matched += rows if in_truth and in_baseline else 0
            if in_path:
                is_matched = in_truth and (in_baseline or not value or self._keeps_missing)
                accounting["read"] += rows
                accounting["unmatched" if not is_matched else "scored" if value else "unlabelled"] += rows
        if "baselinePath" in self.request:
            accounting["baselineUnmatched"] = self.rows.count("baselinePath") - baseline_matched
        if not accounting["read"]:
            raise self.rows.tables["path"].first.file.fault("it has no data rows.")
        if not spellings:
            message = (
                f"Column {quote(self.request['actual'])} has no label in any row, so nothing can be scored."
            )
            raise ToolError("invalid_input", message, "/actual")
        return spellings

    @property
    def _keeps_missing(self) -> bool:
        return self.request.get("missingAs") == "rejected"

    def _refuse_missing(self) -> None:
        def some_ids(condition: str) -> str:
            rows = f"{self.rows.sql()} r LEFT JOIN {self._actual_codes} a ON r.actual IS NOT DISTINCT FROM a.cell"
            found = self.session.rows(f"SELECT id FROM {rows} WHERE {condition} ORDER BY id LIMIT 3")
            return listing([sample_id for (sample_id,) in found])

        missing = self.accounting["missing"]
        if not missing or ("missingAs" in self.request and self.accounting["scored"]):
            return
        lacking = f"{missing:,} labelled sample(s) have no row in a joined file, such as the ids "
        lacking += some_ids(f"in_truth AND code IS NOT NULL AND NOT {COMPLETE}") + "."
        if "actualPath" in self.request and self.accounting["unmatched"]:
            lacking += f" Ids of path that the truth lacks: {some_ids('NOT in_truth')}."
        if "missingAs" in self.request:
            raise ToolError("invalid_input", f"No id matches. {lacking} Ids are compared as text.", "/id")
        advice = 'Give missingAs "rejected" to count them as abstentions, or "skipped" to leave them out.'
        raise ToolError("invalid_input", f"{lacking} {advice}", "/missingAs")

    def _coded(self, rows: str) -> str:
        query = f"""SELECT r.*, a.code AS actual_code, a.value AS actual_value, a.class AS actual_class
            FROM {rows} r JOIN {self._actual_codes} a ON r.actual IS NOT DISTINCT FROM a.cell
            WHERE in_truth AND ({COMPLETE} OR {self._keeps_missing})"""
        if not self.predictions:
            return query
        codes = self.classes.codes
        exact = self.session.values({"value": "VARCHAR", "code": "INTEGER"}, list(codes.items()))
        alike = self.session.values(
            {"likeness": "VARCHAR", "name": "VARCHAR", "code": "INTEGER"},
            [(key, name, codes[name]) for key, name in self.classes.alike.items()],
        )
        no_class = REJECTED if self.rules.unknown_is_rejected else UNKNOWN
        for column in self.predictions:
            value, flag = (
                f"{column}_value",
                "in_path" if self.rows.field_of(column) == "path" else "in_baseline",
            )
            # Most free text is too long to be alike to a class, and likeness is slow.
            may_be_alike = f"e.code IS NULL AND length({value}) <= {longest_alike(max(map(len, codes)))}"
            query = f"""SELECT r.*, coalesce(e.code, l.code, {no_class}) AS {column}_code,
                    l.name AS {column}_merged_into, e.code IS NULL AND l.code IS NULL AS {column}_is_unknown
                FROM (SELECT * EXCLUDE ({column}),
                        CASE WHEN {flag} THEN {self.rules.value_sql(column)} ELSE '' END AS {value} FROM ({query})) r
                LEFT JOIN {exact} e ON {value} = e.value
                LEFT JOIN {alike} l ON CASE WHEN {may_be_alike} THEN {likeness(value)} END = l.likeness"""
        return query
