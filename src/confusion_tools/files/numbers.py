"""Number columns: what fits in each, and the error for a cell that does not."""

from typing import NamedTuple

from confusion_tools.files.source import NUMBER_CELL

_TEXT = f"trim(CAST({NUMBER_CELL} AS VARCHAR))"


def with_numbers(rows: str) -> str:
    """Adds `number`, and `has_comma` for a cell that is no number as it stands."""
    return f"""(SELECT * EXCLUDE (plain), plain IS NULL AND {NUMBER_CELL} IS NOT NULL AS has_comma,
            coalesce(plain, TRY_CAST(replace({_TEXT}, ',', '.') AS DOUBLE)) AS number
        FROM (SELECT *, TRY_CAST({NUMBER_CELL} AS DOUBLE) AS plain FROM {rows}))"""


def may_group_thousands(mark: str) -> str:
    return rf"regexp_full_match({_TEXT}, '[+-]?[1-9]\d{{0,2}}[{mark}]\d{{3}}')"


class NumberKind(NamedTuple):
    wanted: str
    fits: str
    # How cells add up, for a column that stands for an amount of samples.
    total: str | None = None
    # Whether an abstention needs a number too.
    needed_when_rejected: bool = True


# An integer is cast from its text, since a double would round it past 2^53.
_COUNT = f"coalesce(TRY_CAST({NUMBER_CELL} AS BIGINT), TRY_CAST(number AS BIGINT))"
# Any weight near the cap gives an unsafe total. The cap keeps that total finite, so that it is refused.
_WEIGHT = "CASE WHEN isfinite(number) THEN least(abs(number), 1e200) END"

# By the input that names the column. In DuckDB, NaN is larger than every number.
NUMBER_KINDS = {
    "count": NumberKind(
        "a whole number of at least 0, without a thousands separator",
        f"number >= 0 AND number = floor(number) AND {_COUNT} IS NOT NULL"
        f" AND NOT {may_group_thousands('.,')}",
        f"sum({_COUNT})",
    ),
    "weight": NumberKind(
        "a finite number of at least 0, without a thousands separator",
        "number >= 0 AND isfinite(number)",
        f"fsum({_WEIGHT})",
    ),
    "score": NumberKind("a finite number", "isfinite(number)"),
    "confidence": NumberKind(
        "a number from 0 to 1 (divide percentages by 100)",
        "number BETWEEN 0 AND 1",
        needed_when_rejected=False,
    ),
}
