"""Each cell as a share of its column, its row or the whole table. A zero total gives nulls.

No total depends on the order of its cells, so reordering labels only reorders the rates.
"""

from collections.abc import Callable
from itertools import chain, repeat
from math import fsum
from operator import truediv
from typing import Any, Literal

from confusion_tools.handlers.exact import as_integers
from confusion_tools.handlers.tables import Json, Matrix, Number, square_matrix, total_of

Within = Literal["column", "row", "table"]

# From here on NumPy divides faster than Python. A smaller table never pays for its import.
_LARGE_TABLE = 20


def column_rates(table: Json) -> Json:
    return {"rates": _rates(square_matrix(table), "column")}


def row_rates(table: Json) -> Json:
    return {"rates": _rates(square_matrix(table), "row")}


def joint_rates(table: Json) -> Json:
    matrix = square_matrix(table)
    return {"total": total_of(list(chain.from_iterable(matrix))), "rates": _rates(matrix, "table")}


def _rates(matrix: Any, within: Within) -> Any:
    try:
        if len(matrix) >= _LARGE_TABLE:
            from confusion_tools.handlers.large_rates import large_rates

            return large_rates(matrix, within)
        # Integers add exactly and faster. Once a cell is a float, only fsum is blind to order.
        if not matrix or type(matrix[0][0]) is int:
            totals = _totals(matrix, within, sum)
            if type(sum(totals)) is int:
                return _divide(matrix, totals, within)
        return _divide(matrix, _totals(matrix, within, fsum), within)
    except (OverflowError, FloatingPointError):
        # Two cells of 1e308 have no sum among the doubles, yet their rates are 0.5.
        matrix, _ = as_integers(matrix)
        return _divide(matrix, _totals(matrix, within, sum), within)


def _totals(matrix: Matrix, within: Within, add: Callable[[Any], Number]) -> list[Number]:
    if within == "table":
        return [add(chain.from_iterable(matrix))] * len(matrix)
    return list(map(add, matrix if within == "row" else zip(*matrix)))  # noqa: B905 (square; strict is slower)


def _divide(matrix: Matrix, totals: list[Number], within: Within) -> list[list[float | None]]:
    share = truediv if all(totals) else _share_or_null
    if within == "row":
        return [[*map(share, row, repeat(total))] for row, total in zip(matrix, totals, strict=True)]
    return [[*map(share, row, totals)] for row in matrix]


def _share_or_null(cell: Number, total: Number) -> float | None:
    return cell / total if total else None
