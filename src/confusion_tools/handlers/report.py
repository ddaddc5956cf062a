"""The report on a tally. Pasted tables and prediction files both get theirs here."""

from math import fsum

from confusion_tools.handlers.agreement import kappa, mcc, weighted_kappa
from confusion_tools.handlers.ratios import ratio, undefined
from confusion_tools.handlers.tables import Json, axes
from confusion_tools.handlers.tally import ClassCounts, Tally

_TOP_CONFUSIONS = 10
_NO_SAMPLES = "there are no samples"
_DENOMINATORS = (
    "Accuracy, recall and specificity count rejected samples in their denominators, though fn and tn do "
    "not; precision is over predictions of the class. A ratio with a zero denominator is null, and so is a "
    "mean of it. "
)
_COUNTS_POLICY = _DENOMINATORS + "Intervals are 95% and assume independent samples."
_WEIGHTS_POLICY = _DENOMINATORS + "Weights get no intervals, which assume a count of independent samples."


def report(tally: Tally, classes: list[ClassCounts], listed: list[ClassCounts], ordinal: bool) -> Json:
    """All but `labels` and `matrix`. The means are over `classes`, of which `listed` are described."""
    amount, counted = tally.amount, tally.counted
    result: Json = {"axes": axes()}
    if tally.unknown_column is not None:
        result["unknownLabel"] = tally.labels[tally.unknown_column]
    if tally.reject_column is not None:
        result["rejectLabel"] = tally.labels[tally.reject_column]
    result |= {
        "policy": _COUNTS_POLICY if counted else _WEIGHTS_POLICY,
        "total": amount(tally.total),
        "correct": amount(tally.correct),
        "wrong": amount(tally.wrong),
        "rejected": amount(tally.rejected),
        "accuracy": ratio(tally.correct, tally.total, _NO_SAMPLES, counted),
        "majorityBaseline": ratio(max(tally.support), tally.total, _NO_SAMPLES, counted),
    }
    if tally.reject_column is not None:
        result["answered"] = {
            "coverage": ratio(tally.answered, tally.total, _NO_SAMPLES, counted),
            "accuracy": ratio(tally.correct, tally.answered, "no sample was answered", counted),
            "risk": ratio(tally.wrong, tally.answered, "no sample was answered", counted),
        }
    seen = [counts for counts in classes if counts.support or counts.predicted]
    supported = [counts for counts in classes if counts.support]
    result |= {
        "macro": _means(seen, [1.0] * len(seen)),
        "weighted": _means(supported, [counts.support / tally.total for counts in supported]),
        "kappa": kappa(tally),
        "mcc": mcc(tally),
    }
    if ordinal:
        result["weightedKappa"] = weighted_kappa(tally)
    result["classes"] = [_describe_class(counts, tally) for counts in listed]
    result["topConfusions"] = _top_confusions(tally)
    return result


def f1(counts: ClassCounts) -> float | None:
    seen = counts.support + counts.predicted
    return 2 * counts.tp / seen if seen else None


def _describe_class(counts: ClassCounts, tally: Tally) -> Json:
    label, support, predicted, tp, fp, fn, tn, rejected = counts
    amount, counted = tally.amount, tally.counted
    described = {
        "label": label,
        "support": amount(support),
        "predicted": amount(predicted),
        "tp": amount(tp),
        "fp": amount(fp),
        "fn": amount(fn),
        "tn": amount(tn),
        "rejected": amount(rejected),
        "precision": ratio(tp, predicted, "the class is never predicted", counted),
        "recall": ratio(tp, support, "no sample is of this class", counted),
        "specificity": ratio(tn, tally.total - support, "no sample is of another class", counted),
        "f1": ratio(2 * tp, support + predicted, "the class is never seen", counted, interval=False),
    }
    if tally.reject_column is not None:
        described["answered"] = {
            "recall": ratio(tp, tp + fn, "no answered sample is of this class", counted),
            "specificity": ratio(tn, tn + fp, "no answered sample is of another class", counted),
        }
    return described


def _means(classes: list[ClassCounts], weights: list[float]) -> Json:
    precisions = [counts.tp / counts.predicted if counts.predicted else None for counts in classes]
    recalls = [counts.tp / counts.support if counts.support else None for counts in classes]
    return {
        "precision": _mean(precisions, weights, "never predicted"),
        "recall": _mean(recalls, weights, "predicted but without samples"),
        "f1": _mean(list(map(f1, classes)), weights, "never seen"),
    }


def _mean(terms: list[float | None], weights: list[float], why_undefined: str) -> Json:
    if not terms:
        return undefined(_NO_SAMPLES)
    mean = fsum(term * weight for term, weight in zip(terms, weights, strict=True) if term) / fsum(weights)
    if gaps := terms.count(None):
        reason = f"{gaps:,} of {len(terms):,} classes {'is' if gaps == 1 else 'are'} {why_undefined}"
        return undefined(reason) | {"undefinedAsZero": mean}
    return {"value": mean}


def _top_confusions(tally: Tally) -> list[Json]:
    largest: list[tuple[int, int, int]] = []
    floor = 0
    for row, (columns, amounts) in enumerate(tally.rows):
        # A later row loses a tie, so it matters only with a cell above the last of a full list.
        if tally.support[row] - tally.hits[row] - tally.rejections[row] > floor:
            largest += [
                (-amount, row, column)
                for column, amount in zip(columns, amounts, strict=True)
                if amount > floor and column != row and column != tally.reject_column
            ]
            largest = sorted(largest)[:_TOP_CONFUSIONS]
            floor = -largest[-1][0] if len(largest) == _TOP_CONFUSIONS else 0
    return [
        {"actual": tally.labels[row], "predicted": tally.labels[column], "count": tally.amount(-negated)}
        for negated, row, column in largest
    ]
