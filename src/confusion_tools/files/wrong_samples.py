"""Reads one page of the wrong samples, or of those in one cell of the table."""

from typing import Any

from confusion_tools.files.classes import REJECTED, UNKNOWN
from confusion_tools.files.provenance import read_samples
from confusion_tools.files.reading import Json, Reading, reader
from confusion_tools.files.samples import Samples
from confusion_tools.files.spelling import shortened
from confusion_tools.files.sql import literal
from confusion_tools.files.table import Column

_DEFAULT_PAGE = 20
_MAX_SHOWN_CHARACTERS = 2000
# For all the shown values of a sample, so that one sample always fits in a result.
_MAX_SAMPLE_CHARACTERS = 4000


@reader
def read_page(reading: Reading) -> Json:
    request = reading.request
    names = request.get("show", [])
    shown = [Column(name, f"/show/{index}") for index, name in enumerate(names)]
    samples, provenance = read_samples(reading, shown)
    wanted = _condition(samples)
    (total,) = samples.session.row(f"SELECT coalesce(sum(rows), 0) FROM coded WHERE {wanted}")
    offset = int(request.get("offset", 0))
    size = min(int(request.get("limit", _DEFAULT_PAGE)), total - offset)
    page = []
    if size > 0:
        # Unless the file is sorted, the page lies well within this many rows, and the rest need not be read.
        likely_end = 3 * (offset + size) * samples.accounting["read"] // total + 10_000
        page = _page(samples, wanted, offset, size, likely_end)
        page = page if len(page) == size else _page(samples, wanted, offset, size, None)
    labels = samples.classes.labels
    return {
        "total": total,
        "offset": offset,
        "samples": [
            {"row": row}
            | ({"id": found_id} if "id" in request else {})
            | {
                "actual": labels[actual],
                "predicted": labels[predicted] if predicted >= 0 else text,
                "outcome": {actual: "correct", REJECTED: "rejected", UNKNOWN: "unknown"}.get(
                    predicted, "wrong"
                ),
                "values": dict(zip(names, cells, strict=True)),
            }
            for row, found_id, actual, predicted, text, cells in page
        ],
        "provenance": provenance,
    }


def _page(samples: Samples, wanted: str, offset: int, size: int, head: int | None) -> list[tuple[Any, ...]]:
    shown = len(samples.request.get("show", ()))
    length = min(_MAX_SHOWN_CHARACTERS, _MAX_SAMPLE_CHARACTERS // (shown + 1))
    values = [f"nullif({shortened(f'shown{index}', length)}, '')" for index in range(shown)]
    return samples.session.rows(
        f"""SELECT row, {shortened("id") if "id" in samples.request else "NULL"}, actual_code, predicted_code,
            nullif({shortened("predicted_value", length)}, ''), [{", ".join(values)}]
        FROM {samples.coded_rows(numbered=True, head=head)} WHERE {wanted}
        ORDER BY 1, 2, 3 LIMIT {size} OFFSET {offset}"""
    )


def _condition(samples: Samples) -> str:
    request, classes = samples.request, samples.classes
    conditions = []
    if "actualLabel" in request:
        if (code := classes.find(request["actualLabel"])) is None:
            raise classes.not_a_class(request["actualLabel"], "/actualLabel")
        conditions.append(f"actual_code = {code}")
    if "predictedLabel" in request:
        conditions.append(_predicted_as(samples, request["predictedLabel"]))
    else:
        conditions.append(f"predicted_code <> {REJECTED}")
    if "actualLabel" not in request or "predictedLabel" not in request:
        conditions.append("predicted_code <> actual_code")
    return " AND ".join(conditions)


def _predicted_as(samples: Samples, given: str) -> str:
    classes = samples.classes
    value = samples.rules.spelling(given).value
    columns = {classes.unknown_label: UNKNOWN, classes.reject_label: REJECTED}
    if value in columns:
        return f"predicted_code = {columns[value]}"
    as_text = f"predicted_code < 0 AND coalesce(predicted_merged_into, predicted_value) = {literal(value)}"
    if classes.codes.get(value) == REJECTED or samples.session.rows(f"FROM coded WHERE {as_text} LIMIT 1"):
        return as_text
    if (code := classes.find(given)) is None:
        raise classes.not_a_class(given, "/predictedLabel")
    return f"predicted_code = {code}"
