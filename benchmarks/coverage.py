"""How often each 95% interval covers the truth, and how often a threshold meets its target on new data.

    python -m benchmarks.coverage [--quick]

Samples come from populations whose true figures have a closed form, so "new data" carries no noise.
"""

import argparse
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from benchmarks.markdown import table
from confusion_tools.handlers.comparison import paired_interval
from confusion_tools.handlers.confidence import confidence
from confusion_tools.handlers.table_report import table_report
from confusion_tools.handlers.thresholds import thresholds

SEED = 1998
SIZES, TRIALS = (50, 200, 1000, 5000), 4000
QUICK_SIZES, QUICK_TRIALS = (500,), 300

# Each claim, and whether it held in one trial: None if the tool gave no interval or threshold.
Claims = Iterator[tuple[str, bool | None]]
Experiment = Callable[[Generator, int], Claims]

_below = NormalDist().cdf


class Rate(NamedTuple):
    given: float
    # Among the trials in which it was given.
    held: float | None


def three_classes(random: Generator, size: int) -> Claims:
    shares = np.array([[0.50, 0.06, 0.04], [0.04, 0.24, 0.02], [0.02, 0.02, 0.06]])
    accuracy, by_chance = shares.trace(), shares.sum(axis=0) @ shares.sum(axis=1)
    matrix = random.multinomial(size, shares.ravel()).reshape(3, 3).tolist()
    report = table_report({"matrix": matrix, "labels": list("abc"), "rowsAre": "actual", "cells": "counts"})
    yield "accuracy is covered", _covers(report["accuracy"], accuracy)
    yield "kappa is covered", _covers(report["kappa"], (accuracy - by_chance) / (1 - by_chance))


def two_models(fixed: float, broken: float, random: Generator, size: int) -> Claims:
    cells = random.multinomial(size, [0.9 - fixed - broken, fixed, broken, 0.1]).tolist()
    yield "difference is covered", _covers({"interval": paired_interval(*cells)}, fixed - broken)


def normal_scores(area: float, prevalence: float, random: Generator, size: int) -> Claims:
    shift, target = 2**0.5 * NormalDist().inv_cdf(area), 0.8
    positives = random.binomial(size, prevalence)
    scores = {"hits": random.normal(shift, 1, positives), "misses": random.normal(0, 1, size - positives)}
    scores |= {"positive": "yes", "minPrecision": None, "minRecall": None, "provenance": {}}

    def recall(threshold: float) -> float:
        return _below(shift - threshold)

    def precision(threshold: float) -> float:
        found = prevalence * recall(threshold)
        return found / (found + (1 - prevalence) * _below(-threshold))

    result = thresholds(scores | {"minPrecision": target})
    yield "ROC area is covered", _covers(result["rocAuc"], area)
    yield from _choices(result, "precision", precision, f"≥ {target}", lambda true: true >= target)
    result = thresholds(scores | {"minRecall": target})
    yield from _choices(result, "recall", recall, f"≥ {target}", lambda true: true >= target)


def even_confidences(lowest_risk: float, highest_risk: float, random: Generator, size: int) -> Claims:
    """The chance of an error falls in a straight line as confidence goes from 0 to 1."""

    def chance_of_error(value: Any) -> Any:
        return highest_risk + (lowest_risk - highest_risk) * value

    def risk(threshold: float) -> float:
        return chance_of_error((threshold + 1) / 2)

    values, target = random.random(size), 0.1
    is_wrong = random.random(size) < chance_of_error(values)
    answers = {"hits": values[~is_wrong], "misses": values[is_wrong], "total": size}
    result = confidence(answers | {"maxRisk": target, "provenance": {}})
    yield from _choices(result, "risk", risk, f"≤ {target}", lambda true: true <= target)


POPULATIONS: dict[str, Experiment] = {
    "3 classes, accuracy 0.8": three_classes,
    "12% fixed, 7% broken": partial(two_models, 0.12, 0.07),
    "2% fixed, 1% broken": partial(two_models, 0.02, 0.01),
    "ROC area 0.85, 40% positive": partial(normal_scores, 0.85, 0.4),
    "ROC area 0.98, 10% positive": partial(normal_scores, 0.98, 0.1),
    "errors fall from 40% to 0": partial(even_confidences, 0, 0.4),
    "errors flat at 12%": partial(even_confidences, 0.12, 0.12),
}


def simulate(size: int, trials: int) -> dict[tuple[str, str], Rate]:
    """By population and claim."""
    verdicts = defaultdict(list)
    for population, experiment in POPULATIONS.items():
        random = np.random.default_rng([SEED, size])
        for _ in range(trials):
            for claim, held in experiment(random, size):
                verdicts[population, claim] += [] if held is None else [held]
    return {
        key: Rate(len(given) / trials, sum(given) / len(given) if given else None)
        for key, given in verdicts.items()
    }


def _covers(figure: dict[str, Any], truth: float) -> bool | None:
    interval = figure.get("interval")
    return interval and bool(interval[0] <= truth <= interval[1])


def _choices(
    result: dict[str, Any],
    rate: str,
    truth: Callable[[float], float],
    target: str,
    meets: Callable[[float], bool],
) -> Claims:
    chosen = result["chosen"]
    yield f"chosen {rate} is covered", chosen and _covers(chosen[rate], truth(chosen["threshold"]))
    for name in ("chosen", "cautious"):
        yield f"{name} meets {rate} {target}", result[name] and meets(truth(result[name]["threshold"]))


def _cell(rate: Rate) -> str:
    if rate.held is None:
        return "never given"
    return f"{rate.held:.1%}" + (f" of {rate.given:.1%}" if rate.given < 0.995 else "")


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.coverage", description=__doc__.splitlines()[0])
    parser.add_argument("--quick", action="store_true", help="one sample size and fewer trials")
    sizes, trials = (QUICK_SIZES, QUICK_TRIALS) if parser.parse_args().quick else (SIZES, TRIALS)
    columns = [simulate(size, trials) for size in sizes]
    rows = [[*key, *(_cell(column[key]) for column in columns)] for key in columns[0]]
    print(table(["Population", "Claim", *(f"{size:,} samples" for size in sizes)], rows))
    error = (0.95 * 0.05 / trials) ** 0.5
    print(
        f"\n{trials:,} trials a cell: a rate near 95% has a standard error of {error:.1%}."
        ' "A of B" means that the tool gave an answer in B of the trials, and A of those held.'
    )


if __name__ == "__main__":
    main()
