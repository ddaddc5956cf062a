"""A table as its margins and its cells, in exact integers: what every figure of a report is made from.

Rows are sparse, because 10,000 classes would be 10⁸ cells. Weights are scaled to integers, so a count
found by subtraction is never negative, and each figure is rounded once.
"""

from collections.abc import Sequence
from math import inf
from operator import add
from typing import Any, NamedTuple

from confusion_tools.handlers.exact import as_integers
from confusion_tools.handlers.tables import Number
from confusion_tools.runtime.errors import ToolError
from confusion_tools.runtime.limits import MAX_SAFE_INTEGER

# The column indexes of a row's cells, and the amounts in them. A dense row's indexes are a range.
SparseRow = tuple[Sequence[int], Sequence[Any]]


class ClassCounts(NamedTuple):
    label: str
    support: int
    predicted: int
    tp: int
    fp: int
    fn: int
    tn: int
    rejected: int


class Tally:
    def __init__(
        self,
        labels: list[str],
        rows: Sequence[SparseRow],
        counted: bool,
        reject_column: int | None,
        unknown_column: int | None,
    ) -> None:
        self.labels = labels
        self.counted = counted
        self.reject_column = reject_column
        self.unknown_column = unknown_column
        self.rows = rows
        self.support: list[int] = [sum(amounts) for _, amounts in rows]
        self._all_integers = type(sum(self.support)) is int
        self._scale = 1
        if not self._all_integers:
            scaled, self._scale = as_integers([amounts for _, amounts in rows])
            self.rows = [(columns, amounts) for (columns, _), amounts in zip(rows, scaled, strict=True)]
            self.support = list(map(sum, scaled))

        # A rejection predicts no class, even where the reject label is also a class.
        self.predicted = self._column_totals()
        self.hits = [_cell(row, index) for index, row in enumerate(self.rows)]
        self.rejections = [0] * len(labels)
        if reject_column is not None:
            self.rejections = [_cell(row, reject_column) for row in self.rows]
            self.predicted[reject_column] = self.hits[reject_column] = 0

        self.total = sum(self.support)
        if self.amount(self.total) == inf:  # intervals would overflow before the output check could refuse it
            raise ToolError(
                "unsafe_output", "The cells sum to more than the largest double. Scale them down."
            )
        self.correct = sum(self.hits)
        self.rejected = sum(self.rejections)
        self.answered = self.total - self.rejected
        self.wrong = self.answered - self.correct
        self.class_indexes = [
            index
            for index, support in enumerate(self.support)
            if index != unknown_column and (index != reject_column or support)
        ]

    def classes(self) -> list[ClassCounts]:
        return list(map(self._class_counts, self.class_indexes))

    def amount(self, scaled: int) -> Number:
        """A sum in the caller's unit. Past 2^53 it stays an integer only if every cell was one."""
        if self._all_integers:
            return scaled
        whole, remainder = divmod(scaled, self._scale)
        if not remainder and whole <= MAX_SAFE_INTEGER:
            return whole
        try:
            return scaled / self._scale
        except OverflowError:
            return inf

    def _class_counts(self, index: int) -> ClassCounts:
        support, predicted, tp = self.support[index], self.predicted[index], self.hits[index]
        rejected = self.rejections[index]
        fp, fn = predicted - tp, support - tp - rejected
        tn = self.answered - tp - fp - fn
        return ClassCounts(self.labels[index], support, predicted, tp, fp, fn, tn, rejected)

    def _column_totals(self) -> list[int]:
        totals = [0] * len(self.labels)
        for columns, amounts in self.rows:
            if isinstance(columns, range):
                totals = list(map(add, totals, amounts))
            else:
                for column, amount in zip(columns, amounts, strict=True):
                    totals[column] += amount
        return totals


def _cell(row: SparseRow, column: int) -> int:
    columns, amounts = row
    return int(amounts[columns.index(column)]) if column in columns else 0
