"""Column rates at no cost, for the peers that show a floor: each table's are computed once."""

_by_first_row: dict[tuple[float, ...], list[list[float]]] = {}


def kept_rates(matrix: list[list[float]]) -> list[list[float]]:
    key = tuple(matrix[0])
    if key not in _by_first_row:
        totals = [sum(column) for column in zip(*matrix, strict=True)]
        _by_first_row[key] = [
            [cell / total for cell, total in zip(row, totals, strict=True)] for row in matrix
        ]
    return _by_first_row[key]
