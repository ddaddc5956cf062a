"""The report on a pasted table, whose orientation and kind of cell the caller states."""

from confusion_tools.handlers.report import report
from confusion_tools.handlers.tables import Json, Matrix, label_index, square_matrix, transpose
from confusion_tools.handlers.tally import Tally
from confusion_tools.runtime.errors import ToolError, quote


def table_report(table: Json) -> Json:
    matrix, labels = square_matrix(table), table["labels"]
    counted = table["cells"] == "counts"
    if counted:
        _check_whole(matrix)
    if table["rowsAre"] == "predicted":
        matrix = transpose(matrix)
    reject_column, unknown_column = (
        label_index(labels, table[field], f"/{field}") if field in table else None
        for field in ("rejectLabel", "unknownLabel")
    )
    if unknown_column is not None:
        _check_unknown_label(labels[unknown_column], matrix[unknown_column], table.get("rejectLabel"))
    every_column = range(len(labels))
    tally = Tally(labels, [(every_column, row) for row in matrix], counted, reject_column, unknown_column)
    classes = tally.classes()
    return {"labels": labels, "matrix": matrix} | report(tally, classes, classes, table.get("ordinal", False))


def _check_whole(matrix: Matrix) -> None:
    for row_index, row in enumerate(matrix):
        if type(sum(row)) is int:
            continue
        for column_index, cell in enumerate(row):
            if cell % 1:
                message = f'Found {cell!r}; counts are whole numbers. For fractions, set cells to "weights".'
                raise ToolError("invalid_input", message, f"/matrix/{row_index}/{column_index}")


def _check_unknown_label(label: str, actual_row: list[int | float], reject_label: str | None) -> None:
    if label == reject_label:
        message = (
            f"{quote(label)} is also rejectLabel. Its column holds wrong answers or rejections, not both."
        )
        raise ToolError("invalid_input", message, "/unknownLabel")
    if any(actual_row):
        message = (
            f"Some samples are actually {quote(label)}, so it is a class. unknownLabel names a column of "
            "answers that are no class, and its actual row must be all zeros."
        )
        raise ToolError("invalid_input", message, "/unknownLabel")
