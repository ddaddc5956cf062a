"""Every double is an integer over a power of two, so one scale makes any weights whole, and exact."""

from collections.abc import Sequence


def as_integers(rows: Sequence[Sequence[int | float]]) -> tuple[list[list[int]], int]:
    """The rows times a common scale, and that scale."""
    fractions = [[cell.as_integer_ratio() for cell in row] for row in rows]
    scale = max((denominator for row in fractions for _, denominator in row), default=1)
    bits = scale.bit_length()
    return [[top << (bits - bottom.bit_length()) for top, bottom in row] for row in fractions], scale
