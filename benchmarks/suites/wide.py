"""Every tool and some refusals, through each interface, at a small size, a large one and ten times that.

Growth is the last time ÷ the one before. It may be twice the size's own, which leaves room for sorting
and for caches: a quadratic step would show as 100×. Memory is the peak of `call` at the last size.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import orjson

from benchmarks import datasets
from benchmarks.inputs import samples_input, scores_input, table_input
from benchmarks.markdown import duration, figure, memory, table
from benchmarks.processes import Json, LineServer, McpServer, ours, whole_process
from benchmarks.race import QUICK, BenchmarkError, Contender, Effort, Run, race, repeated, summary, timed
from benchmarks.scoreboard import Scoreboard
from confusion_tools import Runtime, ToolError

_MOST_GROWTH = 20


class Sizes(NamedTuple):
    unit: str
    full: tuple[int, int, int]
    quick: tuple[int, int, int]


# A table grows with the square of its labels. Tables and sample lists end at their limits.
_LABELS = Sizes("labels", (3, 40, 128), (3, 10, 32))
_SAMPLES = Sizes("samples", (10, 10_000, 100_000), (10, 100, 1000))
_ROWS = Sizes("rows", (1000, 200_000, 2_000_000), (100, 1000, 10_000))


class Job(NamedTuple):
    tool: str
    sizes: Sizes
    input: Callable[[int], Json]
    # For a refusal: its code.
    error: str | None = None


def _table_with(**fields: object) -> Callable[[int], Json]:
    return lambda labels: table_input(labels) | fields


def _table_with_counts(labels: int) -> Json:
    input = table_input(labels)
    return input | {"actualCounts": list(map(sum, input["matrix"]))}


def _table_ending_in(cells: list[int], labels: int) -> Json:
    input = table_input(labels)
    input["matrix"][-1][-1:] = cells
    return input


def _file_with(**fields: object) -> Callable[[int], Json]:
    return lambda rows: {"path": datasets.decisions(rows).name} | fields


_labelled = partial(_file_with, actual="actual", predicted="predicted")
_scored = partial(_file_with, actual="actual", positive="class_00")

JOBS = [
    Job("confusion_column_rates", _LABELS, table_input),
    Job("confusion_row_rates", _LABELS, table_input),
    Job("confusion_joint_rates", _LABELS, table_input),
    Job("confusion_reject_column_partition", _LABELS, _table_with(rejectLabel="class_00")),
    Job("confusion_check_axes", _LABELS, _table_with_counts),
    Job("confusion_report", _LABELS, _table_with(rowsAre="actual", cells="counts", ordinal=True)),
    Job("confusion_matrix", _SAMPLES, samples_input),
    Job("confusion_from_scores", _SAMPLES, scores_input),
    Job("predictions_describe", _ROWS, _file_with()),
    Job("predictions_report", _ROWS, _labelled()),
    Job("predictions_errors", _ROWS, _labelled(show=["score"])),
    Job("predictions_compare", _ROWS, _labelled(baseline="baseline")),
    Job("predictions_thresholds", _ROWS, _scored(score="score", minRecall=0.9)),
    Job("predictions_confidence", _ROWS, _labelled(confidence="score", maxRisk=0.5)),
    # Each fault is in the last cell or row, where it takes the longest to find.
    Job("confusion_column_rate", _LABELS, table_input, "unknown_tool"),
    Job("confusion_column_rates", _LABELS, partial(_table_ending_in, [-1]), "invalid_input"),
    Job("confusion_column_rates", _LABELS, partial(_table_ending_in, [0] * 129), "limit_exceeded"),
    Job("predictions_thresholds", _ROWS, _scored(score="spoilt"), "bad_file"),
]


def run(board: Scoreboard, effort: Effort) -> str:
    root = datasets.decisions(_ROWS.quick[0]).parent
    runtime, rows = Runtime(roots=[root]), []
    # There are hundreds of timings, so each gets less time than in the other suites.
    brief = effort._replace(turn_seconds=effort.turn_seconds / 4)
    with LineServer(ours("serve", "--root", root)) as serve, McpServer(ours("mcp", "--root", root)) as mcp:
        mcp.start_up()
        lasting = {
            "Python": partial(in_python, runtime),
            "`serve`": serve.one_at_a_time,
            "MCP": mcp.one_at_a_time,
        }

        def contenders(tool: str, input: Json) -> dict[str, Contender]:
            call = partial(whole_process, ours("call", tool, "--root", root), orjson.dumps(input))
            return {name: repeated(partial(calls, tool, input), brief) for name, calls in lasting.items()} | {
                "`call`": call
            }

        for job in JOBS:
            sizes = job.sizes.quick if effort is QUICK else job.sizes.full
            by_size = [contenders(job.tool, job.input(size)) for size in sizes]
            rows += _rows(board, job, sizes, _race_sizes(job, by_size, effort.slow_rounds))
    return table(["Job", "Through", "Small", "Large", "Ten times", "Growth", "Peak memory", "Target"], rows)


def in_python(runtime: Runtime, tool: str, input: Json, count: int) -> Run:
    def call() -> Json:
        try:
            return {"result": runtime.call(tool, input)}
        except ToolError as error:
            return {"error": error.to_json()}

    return Run(*timed(call, count))


def _race_sizes(job: Job, by_size: list[dict[str, Contender]], rounds: int) -> list[dict[str, Run]]:
    """The sizes take turns too, or a busy moment would pass for growth."""
    runs = [{interface: [] for interface in contenders} for contenders in by_size]
    for _ in range(rounds):
        for contenders, own in zip(by_size, runs, strict=True):
            for interface, run in race(contenders, 1).items():
                if run.answer.get("error", {}).get("code") != job.error:
                    raise BenchmarkError(f"{job.tool} gave {run.answer!r:.500}")
                own[interface].append(run)
    return [{interface: summary(turns) for interface, turns in own.items()} for own in runs]


def _rows(
    board: Scoreboard, job: Job, sizes: tuple[int, ...], races: list[dict[str, Run]]
) -> list[list[str]]:
    name = f"refusal `{job.error}`" if job.error else f"`{job.tool}`"
    title = f"{name}: {', '.join(f'{size:,}' for size in sizes)} {job.sizes.unit}"
    rows = []
    for interface in races[0]:
        seconds = [runs[interface].seconds for runs in races]
        growth = seconds[-1] / seconds[-2]
        peak = memory(races[-1][interface].megabytes) if interface == "`call`" else ""
        verdict = board.verdict(
            f"{name} through {interface}", f"growth ≤ {_MOST_GROWTH}×", growth <= _MOST_GROWTH
        )
        rows.append(
            ["" if rows else title, interface, *map(duration, seconds), f"{figure(growth)}×", peak, verdict]
        )
    return rows
