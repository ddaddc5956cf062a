"""Boils a file down to the nonzero cells of its table, and its worst slices."""

from array import array
from typing import Any

import orjson

from confusion_tools.files.classes import REJECTED, UNKNOWN
from confusion_tools.files.provenance import MAX_LISTED, read_samples
from confusion_tools.files.reading import Json, Reading, reader
from confusion_tools.files.samples import Samples
from confusion_tools.files.spelling import cleaned, shortened
from confusion_tools.runtime.errors import ToolError
from confusion_tools.runtime.ordering import NUMBER_PATTERN

# More than fit in a summary.
_SUMMARY_SLICES = 600
# Lists are the fastest to fetch, but DuckDB cannot spill them.
_CELLS_AT_ONCE = 1_000_000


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
    groups, has_unknown, has_rejected = samples.session.row(
        f"""SELECT count(*), bool_or(predicted_code = {UNKNOWN}), bool_or(predicted_code = {REJECTED})
        FROM coded"""
    )
    for code, is_used, name in [
        (UNKNOWN, has_unknown, classes.unknown_label),
        (REJECTED, has_rejected, classes.reject_label),
    ]:
        if is_used:
            column_of[code] = len(labels)
            labels.append(name)
    column = f"""CASE predicted_code WHEN {UNKNOWN} THEN {column_of.get(UNKNOWN, 0)}
        WHEN {REJECTED} THEN {column_of.get(REJECTED, 0)} ELSE predicted_code END"""
    # Numbers are fetched fastest as JSON, but it cannot carry a sum past 64 bits, or an infinite one.
    amount_list = "list(amount)" if samples.number_field else "to_json(list(amount))"
    rows: list[Any] = [((), ())] * len(labels)
    batches = 1 + min(groups, len(labels) ** 2) // _CELLS_AT_ONCE
    for batch in range(batches):
        for row, columns, amounts in samples.session.rows(
            f"""SELECT actual_code, to_json(list(predicted)), {amount_list} FROM (
                SELECT actual_code, {column} AS predicted, {total.format("amount")} AS amount
                FROM coded WHERE actual_code % {batches} = {batch} GROUP BY ALL)
            GROUP BY actual_code"""
        ):
            rows[row] = (
                array("H", orjson.loads(columns)),
                amounts if samples.number_field else tuple(orjson.loads(amounts)),
            )
    return {
        "labels": labels,
        "rows": rows,
        "unknownColumn": column_of.get(UNKNOWN),
        "rejectColumn": column_of.get(REJECTED),
    }


def _slices(samples: Samples, total: str, limit: int) -> tuple[list[tuple[Any, ...]], int]:
    """Each is its value, its right answers and the rest. Also the number of better slices left out."""
    hits, rest = (total.format(f"if(predicted_code {sign} actual_code, amount, 0)") for sign in ("=", "<>"))
    found = samples.session.rows(
        f"""WITH slices AS MATERIALIZED (
            SELECT nullif({cleaned("slice")}, '') AS value, {hits} AS hits, {rest} AS rest
            FROM coded GROUP BY 1
        ), overall AS (
            SELECT count(*) AS n, bool_and(regexp_full_match(value, '{NUMBER_PATTERN}')) AS is_numeric
            FROM slices)
        SELECT {shortened("value")}, hits, rest, n FROM slices, overall
        ORDER BY hits / nullif(hits + rest, 0), if(is_numeric, TRY_CAST(value AS DOUBLE), 0), value
        LIMIT {limit}"""
    )
    return [entry[:3] for entry in found], found[0][3] - len(found)
