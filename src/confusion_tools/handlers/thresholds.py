"""How well a score separates one class from the rest, and the threshold that meets a target."""

import numpy as np

from confusion_tools.handlers.fitting import fitted
from confusion_tools.handlers.ranking import Counts, Ranking, choices, rank, spread_points, steps
from confusion_tools.handlers.ratios import Z_95, ratio, undefined, wilson_bounds
from confusion_tools.handlers.tables import Json
from confusion_tools.runtime.limits import MAX_SAFE_INTEGER

_NO_POSITIVES = "no sample is of the positive class"


def thresholds(scores: Json) -> Json:
    """A sample without a score has -inf: it counts in the areas, and no threshold accepts it."""
    positives, negatives = len(scores["hits"]), len(scores["misses"])
    ranking = rank(scores["hits"], scores["misses"])
    reachable = ranking.first(int(np.isfinite(ranking.thresholds).sum()))
    result: Json = {
        "positive": scores["positive"],
        "total": positives + negatives,
        "positives": positives,
        "negatives": negatives,
        "rejected": int(np.isinf(scores["hits"]).sum() + np.isinf(scores["misses"]).sum()),
    }
    if positives and negatives:
        result["rocAuc"] = _roc_auc(ranking, positives, negatives)
        precisions = ranking.hits / (ranking.hits + ranking.misses)
        result["averagePrecision"] = {"value": float((steps(ranking.hits) * precisions).sum()) / positives}
    else:
        reason = "every sample is of the positive class" if positives else _NO_POSITIVES
        result |= {"rocAuc": undefined(reason) | {"interval": None}, "averagePrecision": undefined(reason)}
    if scores["minPrecision"] is not None or scores["minRecall"] is not None:
        result |= _choose(reachable, positives, negatives, scores["minPrecision"], scores["minRecall"])
    return fitted(result | {"curve": _curve(reachable, positives, negatives)} | scores["provenance"])


def _roc_auc(ranking: Ranking, positives: int, negatives: int) -> Json:
    """DeLong's placements are equal within a tie, so they are taken once for each distinct score."""
    hits_at, misses_at = steps(ranking.hits), steps(ranking.misses)
    # Doubled, so that a tie counts 1 and the sums stay exact.
    negatives_below = 2 * (negatives - ranking.misses) + misses_at
    positives_above = 2 * ranking.hits - hits_at
    wins = int(hits_at @ negatives_below)
    area = wins / (2 * positives * negatives)
    if min(positives, negatives) < 2:
        return {"value": area, "interval": None, "intervalReason": "it needs two samples of each class"}

    def variance(counts: Counts, placements: Counts, own: int, other: int) -> float:
        deviations = (placements * own - wins) / (2 * own * other)
        return float((counts * deviations * deviations).sum()) / (own * (own - 1))

    spread = variance(hits_at, negatives_below, positives, negatives)
    spread += variance(misses_at, positives_above, negatives, positives)
    if not spread:
        return {"value": area, "interval": None, "intervalReason": "its estimated variance is 0"}
    margin = Z_95 * spread**0.5
    return {"value": area, "interval": [max(0.0, area - margin), min(1.0, area + margin)]}


def _choose(
    ranking: Ranking, positives: int, negatives: int, min_precision: float | None, min_recall: float
) -> Json:
    def describe(index: int) -> Json:
        tp, fp = int(ranking.hits[index]), int(ranking.misses[index])
        return {
            "threshold": float(ranking.thresholds[index]),
            "tp": tp,
            "fp": fp,
            "fn": positives - tp,
            "tn": negatives - fp,
            "precision": ratio(tp, tp + fp, "nothing is accepted"),
            "recall": ratio(tp, positives, _NO_POSITIVES),
        }

    if not positives:
        return {
            "chosen": None,
            "chosenReason": _NO_POSITIVES,
            "cautious": None,
            "cautiousReason": _NO_POSITIVES,
        }
    hits, accepted = ranking.hits, ranking.hits + ranking.misses
    if min_precision is not None:
        # Among equal recalls the first threshold is the most precise.
        return choices(
            hits / accepted >= min_precision,
            lambda at: wilson_bounds(hits[at], accepted[at])[0] >= min_precision,
            lambda at: int(at[hits[at].argmax()]),
            describe,
            f"a precision of at least {min_precision}",
        )
    # Among equal precisions the last threshold has the most recall.
    return choices(
        hits / positives >= min_recall,
        lambda at: wilson_bounds(hits[at], positives)[0] >= min_recall,
        lambda at: int(at[::-1][(hits[at] / accepted[at])[::-1].argmax()]),
        describe,
        f"a recall of at least {min_recall}",
    )


def _curve(ranking: Ranking, positives: int, negatives: int) -> list[Json]:
    points = []
    for index in spread_points(ranking.hits / max(positives, 1) + ranking.misses / max(negatives, 1)):
        threshold, tp, fp = (
            float(ranking.thresholds[index]),
            int(ranking.hits[index]),
            int(ranking.misses[index]),
        )
        points.append(
            ({"threshold": threshold} if abs(threshold) <= MAX_SAFE_INTEGER else {})
            | {
                "precision": tp / (tp + fp),
                "recall": tp / positives if positives else None,
                "falsePositiveRate": fp / negatives if negatives else None,
            }
        )
    return points
