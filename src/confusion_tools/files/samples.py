"""The scored samples of a call: every tool that has `actual` starts here.

One pass groups the rows by their label cells. The classes, the accounting and the checks all come from
those groups, so they cost little. A reader then queries the table `coded`, or `coded_rows()` if it needs
single rows. Both have the columns that `coding` lists. For each group, `coded` also has `rows`, `samples`
(the rows, or their counts) and `amount` (the samples, or their weights).
"""

from collections import Counter
from collections.abc import Sequence

from confusion_tools.files.accounting import Group, account
from confusion_tools.files.classes import MAX_CLASSES, Classes, too_many_classes
from confusion_tools.files.coding import Coding
from confusion_tools.files.label_rules import LabelRules, Spelling
from confusion_tools.files.numbers import NUMBER_KINDS, with_numbers
from confusion_tools.files.reading import Reading
from confusion_tools.files.rows import FLAGS, IN_EVERY_FILE, Rows
from confusion_tools.files.source import NUMBER_CELL
from confusion_tools.files.spelling import is_blank, likeness
from confusion_tools.files.table import Column
from confusion_tools.runtime.errors import ToolError, listing, quote
from confusion_tools.runtime.limits import MAX_STRING_UNITS

# Padding and case can give one class several spellings.
_MAX_SPELLINGS = 10 * MAX_CLASSES
_MAX_LABEL_CHARACTERS = 4_000_000
_CREATE = "CREATE OR REPLACE TEMP TABLE"
_COMPLETE = "(in_path AND in_baseline)"


class Samples:
    def __init__(self, reading: Reading, shown: Sequence[Column] = ()) -> None:
        """Reads the columns that the request names. `shown` adds others, as shown0, shown1 and so on."""
        self.request = request = reading.request
        self.session = reading.session
        self.rules = LabelRules(reading)
        self.predictions = [field for field in ("predicted", "baseline") if field in request]
        self.number_field = next((field for field in NUMBER_KINDS if field in request), None)
        self._keeps_missing = request.get("missingAs") == "rejected"

        keys = {field: field for field in ("actual", *self.predictions)}
        keys |= {"slice": "by"} if "by" in request else {}
        fields = keys | ({NUMBER_CELL: self.number_field} if self.number_field else {})
        self.columns = {alias: Column(request[field], f"/{field}") for alias, field in fields.items()}
        others = {f"shown{index}": column for index, column in enumerate(shown)}
        self.rows = Rows(reading, self.columns | others)
        self._has_blank_rows = self._group_rows(list(keys))

        groups = self._actual_groups()
        self.accounting = account(groups, self._keeps_missing)
        if "baselinePath" in request:
            matched = sum(group.rows for group in groups if group.in_truth and group.in_baseline)
            self.accounting["baselineUnmatched"] = self.rows.count("baselinePath") - matched
        labelled = [group for group in groups if group.is_labelled]
        self.classes = self._find_classes(labelled)
        values = {group.cell: group.value for group in labelled}
        self._coding = Coding(self.session, self.rules, self.classes, values)
        self._refuse_missing()
        self.session.run(f"{_CREATE} coded AS {self._coded('groups')}; DROP TABLE groups")

    def coded_rows(self, numbered: bool = False, head: int | None = None) -> str:
        """A subquery that reads the rows again. With `head`, it may stop after that many."""
        return f"({self._coded(self._rows_sql(numbered, self._has_blank_rows, head))})"

    def coded_scores(self) -> str:
        """A subquery for each sample's codes and `number`, which were kept if it is a score or confidence."""
        return f"({self._coded('scores')})"

    def _rows_sql(self, numbered: bool, skip_blank_rows: bool, head: int | None = None) -> str:
        rows = self.rows.sql(numbered, skip_blank_rows, head)
        return with_numbers(rows) if self.number_field else rows

    def _coded(self, rows: str) -> str:
        scored = "in_truth" if self._keeps_missing else f"in_truth AND {_COMPLETE}"
        return self._coding.apply(rows, scored, {name: self.rows.has_row(name) for name in self.predictions})

    def _group_rows(self, keys: list[str]) -> bool:
        """Makes the table `groups`. Returns whether blank rows had to be skipped."""
        kind = NUMBER_KINDS.get(self.number_field or "")
        amount = kind.total if kind and kind.total else "count(*)"
        samples = amount if self.number_field == "count" else "count(*)"
        measures = f"count(*) AS rows, {samples} AS samples, {amount} AS amount"
        if kind:
            measures += f", bool_or(({kind.fits}) IS NOT true) AS unfit"
            measures += ", bool_or(has_comma) AS has_comma, max(number) AS highest"
        # GROUP BY ALL leaves constants out of its keys, which spares hashing them for every row.
        labels = f"{', '.join(keys)}, {FLAGS if self.rows.is_joined else IN_EVERY_FILE}"

        def group(skip_blank_rows: bool) -> None:
            rows = self._rows_sql(False, skip_blank_rows)
            if kind and not kind.total:  # every number will be fetched, and this spares a second read
                self.session.run(f"{_CREATE} scores AS SELECT {labels}, number, has_comma FROM {rows}")
                rows = "scores"
            self.session.run(f"{_CREATE} groups AS SELECT {labels}, {measures} FROM {rows} GROUP BY ALL")

        # Telling a blank row takes every column of the file, so that is done only if there may be one.
        group(skip_blank_rows=False)
        blank = " AND ".join(map(is_blank, keys))
        if self.rows.may_be_blank and self.session.rows(f"FROM groups WHERE {blank} LIMIT 1"):
            group(skip_blank_rows=True)
            return True
        return False

    def _actual_groups(self) -> list[Group]:
        """A column of long texts is refused before it is fetched, since it would take gigabytes."""
        spellings, longest, characters = self.session.row(
            f"""{_CREATE} actuals AS SELECT actual, {FLAGS}, CAST(sum(rows) AS BIGINT)
                FROM groups GROUP BY ALL LIMIT {_MAX_SPELLINGS};
            SELECT count(*), coalesce(max(length(actual)), 0), coalesce(sum(length(actual)), 0)
            FROM actuals"""
        )
        if spellings == _MAX_SPELLINGS:
            raise too_many_classes()
        if longest > MAX_STRING_UNITS or characters > _MAX_LABEL_CHARACTERS:
            raise ToolError(
                "limit_exceeded",
                f"The actual column has values of up to {longest:,} characters, and {characters:,} in all; "
                f"the limits are {MAX_STRING_UNITS:,} and {_MAX_LABEL_CHARACTERS:,}. Is it the column of "
                "true labels?",
                "/actual",
            )
        values = f"SELECT *, {self.rules.value_sql('actual')} AS value FROM actuals"
        return list(map(Group._make, self.session.rows(f"SELECT *, {likeness('value')} FROM ({values})")))

    def _find_classes(self, labelled: list[Group]) -> Classes:
        if not self.accounting["read"]:
            raise self.rows.tables["path"].first.file.fault("it has no data rows.")
        if not labelled:
            message = (
                f"Column {quote(self.request['actual'])} has no label in any row; nothing can be scored."
            )
            raise ToolError("invalid_input", message, "/actual")
        spellings = Counter[Spelling]()
        for group in labelled:
            spellings[Spelling(group.value, group.likeness)] += group.rows
        return Classes(spellings, self.rules)

    def _refuse_missing(self) -> None:
        def some_ids(condition: str) -> str:
            found = self.session.rows(
                f"""SELECT id FROM {self.rows.sql()} r LEFT JOIN {self._coding.actual_cells} a
                ON r.actual IS NOT DISTINCT FROM a.cell WHERE {condition} ORDER BY id LIMIT 3"""
            )
            return listing([sample_id for (sample_id,) in found])

        missing = self.accounting["missing"]
        if not missing or ("missingAs" in self.request and self.accounting["scored"]):
            return
        lacking = f"{missing:,} labelled sample(s) have no row in a joined file, such as the ids "
        lacking += some_ids(f"in_truth AND code IS NOT NULL AND NOT {_COMPLETE}") + "."
        if "actualPath" in self.request and self.accounting["unmatched"]:
            lacking += f" Ids of path that the truth lacks: {some_ids('NOT in_truth')}."
        if "missingAs" in self.request:
            raise ToolError("invalid_input", f"No id matches. {lacking} Ids are compared as text.", "/id")
        advice = 'Give missingAs "rejected" to count them as abstentions, or "skipped" to leave them out.'
        raise ToolError("invalid_input", f"{lacking} {advice}", "/missingAs")
