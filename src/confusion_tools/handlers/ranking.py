"""Samples ranked by score, and the choice of a threshold among them.

A threshold accepts every sample that scores at least as much, so ties move together and the order of
rows cannot matter.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from confusion_tools.handlers.tables import Json

Floats = NDArray[np.float64]
Counts = NDArray[np.int64]

MAX_CURVE_POINTS = 50
_NOTE = (
    "The thresholds were chosen on this data. On new data, chosen misses its target about half the time; "
    "cautious holds the worse end of the 95% interval to the target. "
    "Where cautious is null, the target may be out of reach, and chosen a fluke of this sample."
)


class Ranking(NamedTuple):
    # Each distinct score, highest first, and how many hits and misses score at least that.
    thresholds: Floats
    hits: Counts
    misses: Counts

    def first(self, count: int) -> "Ranking":
        return Ranking(self.thresholds[:count], self.hits[:count], self.misses[:count])


def rank(hit_scores: Floats, miss_scores: Floats) -> Ranking:
    """Sorts values alone, which is several times faster than sorting indexes."""
    scores = np.concatenate([hit_scores, miss_scores])
    scores.sort()
    starts = np.flatnonzero(np.concatenate([[True], scores[1:] != scores[:-1]])[: len(scores)])
    thresholds = scores[starts]
    hits_at = np.bincount(np.searchsorted(thresholds, np.sort(hit_scores)), minlength=len(thresholds))
    hits = np.cumsum(hits_at[::-1])
    return Ranking(thresholds[::-1], hits, len(scores) - starts[::-1] - hits)


def steps(running_total: Counts) -> Counts:
    return np.diff(running_total, prepend=0)


def spread_points(progress: NDArray[Any]) -> list[int]:
    """The indexes of the points of a curve to keep: evenly spread along `progress`, with both ends."""
    if len(progress) <= MAX_CURVE_POINTS:
        return list(range(len(progress)))
    marks = np.linspace(progress[0], progress[-1], MAX_CURVE_POINTS)[:-1]
    return sorted({*np.searchsorted(progress, marks).tolist(), len(progress) - 1})


def choices(
    meets: NDArray[np.bool_],
    surely_meets: Callable[[Counts], NDArray[np.bool_]],
    best: Callable[[Counts], int],
    describe: Callable[[int], Json],
    target: str,
) -> Json:
    """`chosen` and `cautious`. An interval holds its value, so only what `meets` the target is tested."""
    candidates = np.flatnonzero(meets)
    cautious = candidates[surely_meets(candidates)]
    result: Json = {}
    for name, indexes, reason in [
        ("chosen", candidates, f"no threshold gives {target}"),
        ("cautious", cautious, f"no threshold gives {target} over its whole 95% interval"),
    ]:
        result |= {name: describe(best(indexes))} if len(indexes) else {name: None, f"{name}Reason": reason}
    return result | {"note": _NOTE}
