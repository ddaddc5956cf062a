"""The report on the cells that were counted from a file."""

from heapq import nsmallest

from confusion_tools.handlers.fitting import fits, fitted, with_omitted
from confusion_tools.handlers.ratios import ratio
from confusion_tools.handlers.report import f1, report
from confusion_tools.handlers.tables import Json, Matrix, Number
from confusion_tools.handlers.tally import ClassCounts, Tally
from confusion_tools.runtime.limits import MAX_LIST_ITEMS, MAX_SAFE_INTEGER


def file_report(counts: Json) -> Json:
    labels, full = counts["labels"], counts["full"]
    tally = Tally(labels, counts["rows"], counts["counted"], counts["rejectColumn"], counts["unknownColumn"])
    classes = tally.classes()
    # No summary has room for more classes than a table has labels.
    worst = nsmallest(MAX_LIST_ITEMS, classes, key=_merit)
    listed = classes if full or len(classes) == len(worst) else worst
    result = report(tally, classes, listed, counts["ordinal"])
    if "slices" in counts:
        result["slices"] = [_slice(counts["counted"], *entry) for entry in counts["slices"]]
    result = with_omitted(result | counts["provenance"], classes=len(classes) - len(listed))

    if len(labels) <= MAX_LIST_ITEMS:
        whole = {"labels": labels, "matrix": _matrix(tally)} | result
        if full or fits(whole):
            return whole
    if full:
        return with_omitted({"labels": labels} | result, matrix=len(labels))
    result = with_omitted(result, matrix=len(labels), labels=len(labels))
    if not fits(result):
        described = {entry["label"]: entry for entry in result["classes"]}
        result["classes"] = [described[counts.label] for counts in worst]
    return fitted(result, "classes", "slices", "topConfusions")


def _merit(counts: ClassCounts) -> tuple[float, int]:
    """Lowest for the worst class. Among equals, the one with the most errors is the worst."""
    score = f1(counts)
    return 2 if score is None else score, counts.tp - counts.support - counts.fp


def _matrix(tally: Tally) -> Matrix:
    matrix: Matrix = [[0] * len(tally.labels) for _ in tally.labels]
    for row, (columns, amounts) in zip(matrix, tally.rows, strict=True):
        for column, amount in zip(columns, amounts, strict=True):
            row[column] = tally.amount(amount)
    return matrix


def _slice(counted: bool, value: str | None, hits: Number, rest: Number) -> Json:
    total = hits + rest
    if total <= MAX_SAFE_INTEGER and total == int(total):
        total = int(total)
    return {"value": value, "total": total, "accuracy": ratio(hits, total, "its weight is 0", counted)}
