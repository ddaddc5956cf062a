"""The checks and sums that the table tools share. Rows are actual and columns are predicted."""

from collections.abc import Sequence
from math import fsum, inf
from typing import Any

from confusion_tools.runtime.errors import ToolError, choices, quote

Json = dict[str, Any]
Number = int | float
Matrix = list[list[Number]]


def axes() -> Json:
    return {"rows": "actual", "columns": "predicted"}


def square_matrix(table: Json) -> Matrix:
    """The input's matrix, once it has a row and a column for each label."""
    matrix: Matrix = table["matrix"]
    size = len(table["labels"])
    if len(matrix) != size:
        check_length(matrix, size, "label", "/matrix")
    for row in matrix:
        if len(row) != size:
            check_length(row, size, "label", f"/matrix/{matrix.index(row)}")
    return matrix


def check_length(entries: Sequence[object], wanted: int, each: str, path: str) -> None:
    if len(entries) != wanted:
        message = f"Found a list of {len(entries):,}; wanted {wanted:,}, one entry for each {each}."
        raise ToolError("invalid_input", message, path)


def label_index(labels: list[str], label: str, path: str) -> int:
    if label not in labels:
        message = f"{quote(label)} is not in labels, compared exactly. {choices(label, labels, 'labels')}"
        raise ToolError("invalid_input", message, path)
    return labels.index(label)


def transpose(matrix: Matrix) -> Matrix:
    return list(map(list, zip(*matrix, strict=True)))


def total_of(values: Sequence[Number]) -> Number:
    """Exact for integers, else rounded once, so that order never matters. Infinite on overflow."""
    total = sum(values)
    if type(total) is int:
        return total
    try:
        return fsum(values)
    except OverflowError:
        return inf


def margins(matrix: Matrix) -> Json:
    return {
        "rowTotals": list(map(total_of, matrix)),
        "columnTotals": list(map(total_of, transpose(matrix))),
    }
