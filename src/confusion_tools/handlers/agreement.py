"""Agreement beyond chance: Cohen's kappa, its weighted forms, and the Matthews correlation."""

from itertools import accumulate
from math import isqrt
from operator import mul

from confusion_tools.handlers.ratios import Z_95, undefined
from confusion_tools.handlers.tables import Json
from confusion_tools.handlers.tally import Tally

_NO_SAMPLES = "there are no samples"
_ONE_CLASS = "chance alone would agree every time"


def kappa(tally: Tally) -> Json:
    total, by_chance = tally.total, _chance_agreements(tally)
    room = total * total - by_chance
    if not room:
        return undefined(_ONE_CLASS if total else _NO_SAMPLES)
    value = (total * tally.correct - by_chance) / room
    if not tally.counted:
        return {"value": value}
    error = _kappa_variance(tally, by_chance, room) ** 0.5
    interval = [max(-1.0, value - Z_95 * error), min(1.0, value + Z_95 * error)]
    return {"value": value, "standardError": error, "interval": interval}


def mcc(tally: Tally) -> Json:
    squared_total = tally.total**2
    actual_spread = squared_total - sum(map(mul, tally.support, tally.support))
    predicted_spread = squared_total - sum(map(mul, tally.predicted, tally.predicted)) - tally.rejected**2
    if not tally.total:
        return undefined(_NO_SAMPLES)
    if not actual_spread:
        return undefined("every sample is of one class")
    if not predicted_spread:
        return undefined("every prediction is the same")
    covariance = tally.total * tally.correct - _chance_agreements(tally)
    # The shifts keep 64 bits of the root, at any magnitude.
    return {"value": (covariance << 64) / isqrt(actual_spread * predicted_spread << 128)}


def weighted_kappa(tally: Tally) -> Json:
    rank = {index: position for position, index in enumerate(tally.class_indexes)}
    answers = {index: position for index, position in rank.items() if index != tally.reject_column}
    actual, at_distance = [0] * len(rank), [0] * len(rank)
    for index, position in rank.items():
        for column, amount in zip(*tally.rows[index], strict=True):
            if column in answers:
                actual[position] += amount
                at_distance[abs(position - answers[column])] += amount
    predicted = [tally.predicted[index] for index in rank]
    total = sum(actual)

    def with_weights(power: int, by_chance: int) -> Json:
        if not by_chance:
            return undefined(_ONE_CLASS if total else "no sample is predicted as a class")
        observed = sum(distance**power * amount for distance, amount in enumerate(at_distance))
        return {"value": (by_chance - total * observed) / by_chance}

    return {
        "linear": with_weights(1, _summed_distances(actual, predicted)),
        "quadratic": with_weights(2, _summed_squared_distances(actual, predicted)),
        "excluded": tally.amount(tally.total - total),
    }


def _chance_agreements(tally: Tally) -> int:
    return sum(map(mul, tally.support, tally.predicted))


def _kappa_variance(tally: Tally, by_chance: int, room: int) -> float:
    """Fleiss, Cohen and Everitt (1969), with every denominator cleared.

    It is the variance over samples of `room·[i = j] − misses·(predicted[i] + support[j])` for a sample in
    row i and column j. Expanding the square leaves one sum that needs the cells.
    """
    support, predicted, total = tally.support, tally.predicted, tally.total
    misses = total - tally.correct
    # As a category of its own, the reject column has no actual samples.
    column_support = [0 if index == tally.reject_column else count for index, count in enumerate(support)]
    crossed = sum(
        weight * sum(map(mul, amounts, map(column_support.__getitem__, columns)))
        for weight, (columns, amounts) in zip(predicted, tally.rows, strict=True)
    )
    both_margins = [row + column for row, column in zip(support, predicted, strict=True)]
    on_diagonal = sum(map(mul, tally.hits, both_margins))
    margins_squared = sum(map(mul, map(mul, support, predicted), both_margins)) + 2 * crossed
    summed = tally.correct * room - 2 * misses * by_chance
    squares = tally.correct * room**2 - 2 * room * misses * on_diagonal + misses**2 * margins_squared
    return float(total * (total * squares - summed**2) / room**4)


def _summed_distances(actual: list[int], predicted: list[int]) -> int:
    """Σ actual[i]·predicted[j]·|i − j| in linear time: each pair counts once at each gap that it spans."""
    total = sum(actual)
    below = zip(accumulate(actual), accumulate(predicted), strict=True)
    return sum(rows * (total - columns) + columns * (total - rows) for rows, columns in below)


def _summed_squared_distances(actual: list[int], predicted: list[int]) -> int:
    """Σ actual[i]·predicted[j]·(i − j)² in linear time."""

    def moment(margin: list[int], power: int) -> int:
        return sum(int(position**power) * amount for position, amount in enumerate(margin))

    squares = sum(actual) * (moment(actual, 2) + moment(predicted, 2))
    return squares - 2 * moment(actual, 1) * moment(predicted, 1)
