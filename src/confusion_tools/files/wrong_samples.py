"""Reads one page of the wrong samples, or of those in one cell of the table."""

from confusion_tools.files.classes import REJECTED, UNKNOWN
from confusion_tools.files.provenance import MAX_VALUE_CHARACTERS, read_samples, shortened
from confusion_tools.files.reading import Json, Reading, reader
from confusion_tools.files.samples import Samples
from confusion_tools.files.sql import literal
from confusion_tools.files.table import Column

DEFAULT_PAGE = 20
_MAX_SHOWN_CHARACTERS = 2000
# For all the shown values of a sample, so that one always fits in a result, even with every character escaped.
_MAX_SAMPLE_CHARACTERS = 4000


@reader
def read_page(reading: Reading) -> Json:
    request = reading.request
    names = request.get("show", [])
    shown = tuple(Column(name, f"/show/{index}") for index, name in enumerate(names))
    samples, provenance = read_samples(reading, shown)
    wanted = _condition(samples)
    (total,) = samples.session.row(f"SELECT CAST(coalesce(sum(rows), 0) AS BIGINT) FROM coded WHERE {wanted}")
    limit, offset = int(request.get("limit", DEFAULT_PAGE)), int(request.get("offset", 0))

    length = min(_MAX_SHOWN_CHARACTERS, _MAX_SAMPLE_CHARACTERS // max(1, len(names)))
    values = [f"nullif({shortened(f'shown{index}', length)}, '')" for index in range(len(names))]
    sample_id = shortened("id", MAX_VALUE_CHARACTERS) if "id" in request else "NULL"
    page = []
    if limit and offset < total:
        page = samples.session.rows(
            f"""SELECT row, {sample_id} AS sample_id, actual_code, predicted_code,
                nullif({shortened("predicted_value", length)}, ''), [{", ".join(values)}]
            FROM {samples.coded_rows(numbered=True)} WHERE {wanted}
            ORDER BY row, sample_id, actual_code LIMIT {limit} OFFSET {offset}"""
        )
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
