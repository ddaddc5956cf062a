"""A suite's table: times as ratios to ours, and each target marked held or missed."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from benchmarks.markdown import duration, figure, memory, table
from benchmarks.race import OURS, BenchmarkError, Run


class Faster(NamedTuple):
    """The peer's time ÷ ours is at least `times`. Below 1, that is how far we may trail it."""

    peer: str
    times: float
    # A goal is shown, but missing it fails nothing.
    is_goal: bool = False


class Scoreboard:
    """A smoke run is too short to be `judged`."""

    def __init__(self, judged: bool = True) -> None:
        self.misses: list[str] = []
        self._judged = judged
        self._rows: list[list[str]] = []

    def add(
        self,
        case: str,
        runs: Mapping[str, Run],
        targets: Iterable[Faster] = (),
        under_megabytes: int | None = None,
        skipped: Mapping[str, str] | None = None,
    ) -> None:
        own = runs[OURS]
        if "result" not in own.answer:
            raise BenchmarkError(f"{case} was refused: {own.answer}")
        verdicts: dict[str, list[str]] = {name: [] for name in runs}
        if under_megabytes and own.megabytes:
            verdicts[OURS].append(
                self.verdict(case, f"under {under_megabytes:,} MB", own.megabytes < under_megabytes)
            )
        for peer, times, is_goal in targets:
            if peer in runs:
                wanted = f"≥ {times:.2g}×" + (f" (ours within {1 / times:g}×)" if times < 1 else "")
                held = runs[peer].seconds >= times * own.seconds
                verdicts[peer].append(self.verdict(f"{case}, beside {peer}", wanted, held, is_goal))
        for name, run in runs.items():
            measured = [duration(run.seconds), f"{figure(run.seconds / own.seconds)}×", memory(run.megabytes)]
            self._rows.append(
                [case if name == OURS else "", name, *measured, "; ".join(filter(None, verdicts[name]))]
            )
        self._rows += [["", name, "", "", "", f"not run: {why}"] for name, why in (skipped or {}).items()]

    def verdict(self, case: str, wanted: str, held: bool, is_goal: bool = False) -> str:
        if not self._judged:
            return ""
        if is_goal:
            return f"goal, {wanted}: {'reached' if held else 'not yet'}"
        if not held:
            self.misses.append(f"{case}: {wanted}")
        return f"{wanted}: {'held' if held else '**missed**'}"

    def take_table(self) -> str:
        """The rows that were added since the last table."""
        rows, self._rows = self._rows, []
        return table(["Case", "Contender", "Time", "Time ÷ ours", "Peak memory", "Target"], rows)
