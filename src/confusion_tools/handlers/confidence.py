"""Whether confidences are calibrated, and how much can be automated at a given risk."""

from itertools import pairwise

import numpy as np

from confusion_tools.handlers.fitting import fitted
from confusion_tools.handlers.ranking import Ranking, choices, rank, spread_points, steps
from confusion_tools.handlers.ratios import ratio, undefined, wilson_bounds
from confusion_tools.handlers.tables import Json

_BINS = 10
_NONE_ANSWERED = "no sample was answered"


def confidence(answers: Json) -> Json:
    total, correct, wrong = answers["total"], len(answers["hits"]), len(answers["misses"])
    answered = correct + wrong
    ranking = rank(answers["hits"], answers["misses"])
    accepted = ranking.hits + ranking.misses
    risks = ranking.misses / accepted
    bins, miscalibration = _calibration(ranking)

    def mean(summed: float) -> Json:
        return {"value": float(summed) / answered} if answered else undefined(_NONE_ANSWERED)

    # Twice the area of each trapezoid, in exact integers.
    doubled_area = int(steps(accepted) @ (2 * ranking.misses - steps(ranking.misses)))
    result: Json = {
        "total": total,
        "correct": correct,
        "wrong": wrong,
        "rejected": total - answered,
        "ece": mean(miscalibration),
        "aurc": mean((steps(accepted) * risks).sum()),
        "augrc": mean(doubled_area / (2 * max(answered, 1))),
    }

    def describe(index: int) -> Json:
        count, errors = int(accepted[index]), int(ranking.misses[index])
        return {
            "threshold": float(ranking.thresholds[index]),
            "accepted": count,
            "wrong": errors,
            "coverage": ratio(count, total, "there are no samples"),
            "risk": ratio(errors, count, "nothing is accepted"),
        }

    if (max_risk := answers["maxRisk"]) is not None:
        result |= choices(
            risks <= max_risk,
            lambda at: np.minimum(wilson_bounds(ranking.misses[at], accepted[at])[1], 1) <= max_risk,
            lambda at: int(at[-1]),
            describe,
            f"a risk of at most {max_risk}",
        )
    curve = [
        {
            "threshold": float(ranking.thresholds[at]),
            "coverage": int(accepted[at]) / total,
            "risk": float(risks[at]),
        }
        for at in spread_points(accepted)
    ]
    return fitted(result | {"bins": bins, "curve": curve} | answers["provenance"])


def _calibration(ranking: Ranking) -> tuple[list[Json], float]:
    """The bins, and the sum over them of |right answers − summed confidence|."""
    values = ranking.thresholds[::-1]
    hits, counts = steps(ranking.hits)[::-1], steps(ranking.hits + ranking.misses)[::-1]
    # 3 / 10 is the double that "0.3" reads as. 3 * 0.1 is above it, and would put 0.3 one bin low.
    edges = [index / _BINS for index in range(_BINS + 1)]
    starts = [*np.searchsorted(values, edges[:-1]).tolist(), len(values)]
    bins, miscalibration = [], 0.0
    for (low, high), (start, end) in zip(pairwise(edges), pairwise(starts), strict=True):
        count, right = int(counts[start:end].sum()), int(hits[start:end].sum())
        summed = float((values[start:end] * counts[start:end]).sum())
        miscalibration += abs(right - summed)
        # Rounding alone would put the mean of three times 0.7 below its bin.
        mean = float(np.clip(summed / count, values[start], values[end - 1])) if count else None
        bins.append(
            {
                "from": low,
                "to": high,
                "count": count,
                "confidence": mean,
                "accuracy": ratio(right, count, "the bin is empty"),
            }
        )
    return bins, miscalibration
