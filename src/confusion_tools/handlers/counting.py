"""Builds a table from one label, or one row of scores, for each sample."""

from collections import Counter, defaultdict
from itertools import chain
from math import fsum

from confusion_tools.handlers.tables import (
    Json,
    Matrix,
    Number,
    axes,
    check_length,
    label_index,
    margins,
    total_of,
)
from confusion_tools.runtime.errors import ToolError, quote
from confusion_tools.runtime.limits import MAX_LIST_ITEMS
from confusion_tools.runtime.ordering import sorted_labels

# The margin is for binary rounding: three scores of 0.33333333 miss 1 by just 1e-8 as they were written.
_SCORE_SUM_TOLERANCE = 1e-8 + 1e-15


def from_labels(samples: Json) -> Json:
    actual, predicted, weights = samples["actual"], samples["predicted"], samples.get("weights")
    check_length(predicted, len(actual), "actual label", "/predicted")
    if weights is not None:
        check_length(weights, len(actual), "actual label", "/weights")
    labels = samples.get("labels") or _observed_labels(actual, predicted)
    _check_known(actual, labels, "/actual")
    _check_known(predicted, labels, "/predicted")
    return _table(labels, actual, predicted, weights)


def from_scores(samples: Json) -> Json:
    scores, labels, actual = samples["scores"], samples["labels"], samples["actual"]
    reject_label, threshold = samples["rejectLabel"], samples.get("threshold", 0)
    if reject_label in labels:
        message = f"{quote(reject_label)} is already a class; wanted a new name for the rejected samples."
        raise ToolError("invalid_input", message, "/rejectLabel")
    check_length(actual, len(scores), "row of scores", "/actual")
    _check_known(actual, labels, "/actual")
    predicted = []
    for index, row in enumerate(scores):
        if len(row) != len(labels) or abs(fsum(row) - 1) > _SCORE_SUM_TOLERANCE:
            check_length(row, len(labels), "label", f"/scores/{index}")
            message = f"These scores sum to {fsum(row)!r}; wanted 1, within 1e-8. Normalise each row first."
            raise ToolError("invalid_input", message, f"/scores/{index}")
        top = max(row)
        predicted.append(labels[row.index(top)] if top >= threshold and row.count(top) == 1 else reject_label)
    return _table([*labels, reject_label], actual, predicted, None) | {"rejectLabel": reject_label}


def _observed_labels(actual: list[str], predicted: list[str]) -> list[str]:
    seen = {*actual, *predicted}
    if not seen:
        raise ToolError("invalid_input", "There are no samples to take labels from. Give labels.", "/labels")
    if len(seen) > MAX_LIST_ITEMS:
        raise ToolError(
            "limit_exceeded",
            f"Found {len(seen):,} distinct labels; a table has at most {MAX_LIST_ITEMS}. For more classes "
            "or free-text answers, put the samples in a file and call predictions_report.",
            "/actual" if len(set(actual)) > MAX_LIST_ITEMS else "/predicted",
        )
    return sorted_labels(seen)


def _check_known(values: list[str], labels: list[str], path: str) -> None:
    known = set(labels)
    if not known.issuperset(values):
        index = next(index for index, value in enumerate(values) if value not in known)
        label_index(labels, values[index], f"{path}/{index}")


def _table(labels: list[str], actual: list[str], predicted: list[str], weights: list[Number] | None) -> Json:
    pairs = zip(actual, predicted, strict=True)
    cells: dict[tuple[str, str], Number]
    if weights is None:
        cells = dict(Counter(pairs))
    else:
        grouped = defaultdict(list)
        for pair, weight in zip(pairs, weights, strict=True):
            grouped[pair].append(weight)
        cells = {pair: total_of(group) for pair, group in grouped.items()}
    position = {label: index for index, label in enumerate(labels)}
    matrix: Matrix = [[0] * len(labels) for _ in labels]
    for (row, column), count in cells.items():
        matrix[position[row]][position[column]] = count
    total = total_of(list(chain.from_iterable(matrix)))
    return {"labels": labels, "axes": axes(), "matrix": matrix, **margins(matrix), "total": total}
