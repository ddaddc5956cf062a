"""Boils a file down to two arrays: the scores of the samples that are hits, and those of the others."""

from typing import Any

from confusion_tools.files.classes import REJECTED
from confusion_tools.files.provenance import read_samples
from confusion_tools.files.reading import Json, Reading, reader
from confusion_tools.files.samples import Samples
from confusion_tools.runtime.errors import ToolError

# Every score is held in memory, outside the reading budget, at up to 100 bytes each.
MAX_SCORES = 50_000_000


@reader
def read_scores(reading: Reading) -> Json:
    request = reading.request
    if "minPrecision" in request and "minRecall" in request:
        message = "Give minPrecision or minRecall, not both: each finds the best of the other."
        raise ToolError("invalid_input", message, "/minRecall")
    samples, provenance = read_samples(reading)
    classes = samples.classes
    code = classes.find(request["positive"])
    # Beside a single class, another name may well be the positive class of a file that has none of it.
    if code is None and (len(classes.labels) > 1 or samples.rules.labels):
        raise classes.not_a_class(request["positive"], "/positive")
    score = "if(in_path, number, '-inf')"
    return _split(samples, score, "false" if code is None else f"actual_code = {code}", "true") | {
        "positive": request["positive"] if code is None else classes.labels[code],
        "minPrecision": request.get("minPrecision"),
        "minRecall": request.get("minRecall"),
        "provenance": provenance,
    }


@reader
def read_confidences(reading: Reading) -> Json:
    samples, provenance = read_samples(reading)
    (total,) = samples.session.row("SELECT sum(rows) FROM coded")
    return _split(samples, "number", "predicted_code = actual_code", f"predicted_code <> {REJECTED}") | {
        "total": total,
        "maxRisk": reading.request.get("maxRisk"),
        "provenance": provenance,
    }


def _split(samples: Samples, score: str, is_hit: str, wanted: str) -> dict[str, Any]:
    if samples.accounting["scored"] > MAX_SCORES:
        message = f"The file has more than {MAX_SCORES:,} scores. Use a random sample of its rows."
        raise ToolError("limit_exceeded", message, "/path")
    found: Any = samples.session.run(
        f"SELECT {score} AS score, {is_hit} AS is_hit FROM {samples.coded_scores()} WHERE {wanted}"
    ).fetchnumpy()
    return {"hits": found["score"][found["is_hit"]], "misses": found["score"][~found["is_hit"]]}
