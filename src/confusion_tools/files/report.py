"""Boils a file down to the nonzero cells of its table, and its worst slices."""

from array import array
from bisect import bisect_left
from itertools import pairwise
from typing import Any

from confusion_tools.files.classes import REJECTED, UNKNOWN
from confusion_tools.files.provenance import MAX_LISTED, MAX_VALUE_CHARACTERS, read_samples, shortened
from confusion_tools.files.reading import Json, Reading, reader
from confusion_tools.files.samples import Samples
from confusion_tools.files.spelling import cleaned
from confusion_tools.runtime.errors import ToolError
from confusion_tools.runtime.ordering import NUMBER_PATTERN

# More than fit in a summary.
_SUMMARY_SLICES = 600
_BATCH = 20_000


@reader
def read_counts(reading: Reading) -> Json:
    request = reading.request
    if "weight" in request and "count" in request:
        message = "Give weight or count, not both: count for whole numbers of samples, else weight."
        raise ToolError("invalid_input", message, "/count")
    samples, provenance = read_samples(reading)
    full = request.get("detail") == "full"
    # Sums of counts may pass 64 bits, but wider integers are slow to fetch.
    total = {"weight": "fsum({})", "count": "sum({})"}.get(
        samples.number_field or "", "CAST(sum({}) AS BIGINT)"
    )
    counts = _cells(samples, total) | {
        "counted": "weight" not in request,
        "ordinal": request.get("ordinal", False),
        "full": full,
        "provenance": provenance,
    }
    if "by" in request:
        counts["slices"], provenance["omitted"]["slices"] = _slices(
            samples, total, MAX_LISTED if full else _SUMMARY_SLICES
        )
    return counts


def _cells(samples: Samples, total: str) -> Json:
    classes = samples.classes
    labels = list(classes.labels)
    column_of = {}
    used = samples.session.rows("SELECT DISTINCT predicted_code FROM coded WHERE predicted_code < 0")
    for code, name in ((UNKNOWN, classes.unknown_label), (REJECTED, classes.reject_label)):
        if (code,) in used:
            column_of[code] = len(labels)
            labels.append(name)
    column = f"""CASE predicted_code WHEN {UNKNOWN} THEN {column_of.get(UNKNOWN, 0)}
        WHEN {REJECTED} THEN {column_of.get(REJECTED, 0)} ELSE predicted_code END"""
    found = samples.session.run(
        f"SELECT actual_code, {column}, {total.format('amount')} FROM coded GROUP BY 1, 2 ORDER BY 1, 2"
    )
    rows, columns, amounts = array("H"), array("H"), list[Any]()
    while batch := found.fetchmany(_BATCH):
        for values, more in zip((rows, columns, amounts), zip(*batch, strict=True), strict=True):
            values.extend(more)
    starts = [bisect_left(rows, row) for row in range(len(labels) + 1)]
    return {
        "labels": labels,
        "rows": [(columns[start:end], amounts[start:end]) for start, end in pairwise(starts)],
        "unknownColumn": column_of.get(UNKNOWN),
        "rejectColumn": column_of.get(REJECTED),
    }


def _slices(samples: Samples, total: str, limit: int) -> tuple[list[tuple[Any, ...]], int]:
    """Each is its value, its right answers and the rest. Also the number of better slices left out."""
    is_right = "predicted_code = actual_code"
    found = samples.session.rows(
        f"""WITH slices AS MATERIALIZED (
            SELECT nullif({cleaned("slice")}, '') AS value, {total.format(f"if({is_right}, amount, 0)")} AS hits,
                {total.format(f"if({is_right}, 0, amount)")} AS rest
            FROM coded GROUP BY 1
        ), overall AS (
            SELECT count(*) AS n, bool_and(regexp_full_match(value, '{NUMBER_PATTERN}')) AS numeric FROM slices
        )
        SELECT {shortened("value", MAX_VALUE_CHARACTERS)}, hits, rest, n FROM slices, overall
        ORDER BY hits / nullif(hits + rest, 0), if(numeric, TRY_CAST(value AS DOUBLE), 0), value LIMIT {limit}"""
    )
    return [entry[:3] for entry in found], found[0][3] - len(found)
