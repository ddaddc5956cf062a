"""Times contenders in turns, so that a busy moment slows them alike, and checks that they agree."""

import time
from collections.abc import Callable, Collection, Mapping
from math import ceil, isclose
from statistics import median
from typing import Any, NamedTuple

OURS = "confusion-tools"


class Run(NamedTuple):
    seconds: float
    # A reply without its id: {"result": ...} or {"error": ...}.
    answer: Any
    megabytes: float | None = None


Contender = Callable[[], Run]


class Effort(NamedTuple):
    # Turns for each contender: fewer where a turn takes seconds.
    rounds: int
    slow_rounds: int
    # How long one turn repeats a short call.
    turn_seconds: float


FULL, QUICK = Effort(7, 3, 0.08), Effort(1, 1, 0.02)


class BenchmarkError(Exception):
    """A contender failed or gave another answer, so its time would mean nothing."""


def race(contenders: Mapping[str, Contender], rounds: int, once: Collection[str] = ()) -> dict[str, Run]:
    """The summary of each one's runs. The first one's answer must contain every other answer."""
    runs: dict[str, list[Run]] = {name: [] for name in contenders}
    names = list(contenders)
    for turn in range(rounds):
        for name in reversed(names) if turn % 2 else names:
            if turn and name in once:
                continue
            runs[name].append(run := contenders[name]())
            if not contains(runs[names[0]][0].answer, run.answer):
                raise BenchmarkError(f"{name} disagrees with {names[0]}: {run.answer!r:.500}")
    return {name: summary(own) for name, own in runs.items()}


def summary(runs: list[Run]) -> Run:
    """The median time and the highest peak."""
    peak = max((run.megabytes for run in runs if run.megabytes), default=None)
    return Run(median(run.seconds for run in runs), runs[0].answer, peak)


def contains(whole: Any, part: Any) -> bool:
    """Equal but for rounding, and for fields that `part` leaves out."""
    if whole == part:
        return True
    if isinstance(whole, dict) and isinstance(part, dict):
        return bool(part) and all(name in whole and contains(whole[name], part[name]) for name in part)
    if isinstance(whole, list) and isinstance(part, list):
        return len(whole) == len(part) and all(map(contains, whole, part))
    return (
        isinstance(whole, int | float)
        and isinstance(part, int | float)
        and isclose(whole, part, rel_tol=1e-9)
    )


def repeated(calls: Callable[[int], Run], effort: Effort) -> Contender:
    """Warms up, and then makes as many calls as fill a turn. `calls(n)` gives the mean time of n."""
    latest = calls(1)

    def turn() -> Run:
        nonlocal latest
        while True:
            count = ceil(effort.turn_seconds / latest.seconds)
            latest = calls(count)
            # After a cold or interrupted call the count is too low to hide what a batch itself costs.
            if count * latest.seconds >= effort.turn_seconds / 2:
                return latest

    return turn


def timed(action: Callable[[], Any], count: int) -> tuple[float, Any]:
    """The mean seconds of `count` actions, and the outcome of the last."""
    started = time.perf_counter()
    for _ in range(count):
        outcome = action()
    return (time.perf_counter() - started) / count, outcome
