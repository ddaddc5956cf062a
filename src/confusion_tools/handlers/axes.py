"""Tells a table from its transpose by the one thing that differs for certain: the margins."""

from math import isclose

from confusion_tools.handlers.tables import Json, Number, check_length, margins, square_matrix, transpose

_VERDICTS = {
    (True, False): "rowsAreActual",
    (False, True): "rowsArePredicted",
    (True, True): "undecidable",
    (False, False): "neither",
}
# 0.1 + 0.2 is not the double 0.3, yet whoever typed them meant it to be.
_WEIGHT_TOLERANCE = 1e-9


def check_axes(table: Json) -> Json:
    matrix, known = square_matrix(table), table["actualCounts"]
    check_length(known, len(matrix), "label", "/actualCounts")
    totals = margins(matrix)
    rows_fit = all(map(_equal, totals["rowTotals"], known))
    columns_fit = all(map(_equal, totals["columnTotals"], known))
    oriented = None if rows_fit == columns_fit else matrix if rows_fit else transpose(matrix)
    return {"verdict": _VERDICTS[rows_fit, columns_fit], **totals, "matrix": oriented}


def _equal(total: Number, known: Number) -> bool:
    if total % 1 == 0 and known % 1 == 0:
        return total == known
    return isclose(total, known, rel_tol=_WEIGHT_TOLERANCE)
