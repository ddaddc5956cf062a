"""That the benchmarks compare like with like and judge rightly. No test here depends on a measured time."""

import sys
from functools import partial

import pytest

from benchmarks import coverage, datasets
from benchmarks.inputs import table_input
from benchmarks.processes import LineServer, McpServer, ours, whole_process
from benchmarks.race import OURS, BenchmarkError, Effort, Run, race, repeated
from benchmarks.scoreboard import Faster, Scoreboard
from benchmarks.suites import report, serve, wide
from confusion_tools import Runtime

RESULT = {"result": {"rates": [0.1, 0.9], "total": 10}}


@pytest.fixture
def data_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(datasets, "FOLDER", tmp_path)
    return tmp_path


def test_contenders_take_turns_and_get_their_median_time_and_highest_peak():
    order, times = [], iter([9, 5, 1, 1, 2, 7, 3])

    def run(name):
        order.append(name)
        return Run(seconds := next(times), RESULT, 10 * seconds)

    runs = race({name: partial(run, name) for name in "abc"}, 3, once=["c"])
    assert "".join(order) == "abcbaab"
    assert runs == {"a": Run(7, RESULT, 90), "b": Run(3, RESULT, 50), "c": Run(1, RESULT, 10)}


@pytest.mark.parametrize(
    "answer",
    [
        {"result": {"rates": [0.9, 0.1]}},
        {"result": {"rates": [0.1]}},
        {"result": {}},
        {"error": {"code": "x"}},
    ],
)
def test_a_peer_with_another_answer_stops_the_race(answer):
    with pytest.raises(BenchmarkError, match="peer disagrees"):
        race({OURS: lambda: Run(1, RESULT), "peer": lambda: Run(1, answer)}, 1)


def test_a_cold_first_call_does_not_shorten_the_turn():
    counts = []

    def calls(count):
        counts.append(count)
        return Run(2**-10 if len(counts) > 1 else 5, RESULT)

    assert repeated(calls, Effort(1, 1, turn_seconds=1))().seconds == 2**-10
    assert counts[-1] == 2**10


def test_only_a_required_target_that_is_not_met_is_a_miss():
    runs = {OURS: Run(2, RESULT, 120), "slow": Run(5, RESULT), "fast": Run(1, RESULT)}
    targets = [Faster("slow", 2), Faster("slow", 3, is_goal=True), Faster("fast", 1 / 1.5)]
    board, smoke = Scoreboard(), Scoreboard(judged=False)
    for each in (board, smoke):
        each.add("case", runs, targets, under_megabytes=100)
    assert board.misses == ["case: under 100 MB", "case, beside fast: ≥ 0.67× (ours within 1.5×)"]
    assert "|  | slow | 5.00 s | 2.50× |  | ≥ 2×: held; goal, ≥ 3×: not yet |" in board.take_table()
    assert smoke.misses == []


def test_a_peak_is_the_childs_own():
    child = [sys.executable, "-c", "ballast = b'x' * 50_000_000; print('{}')"]
    ballast = b"x" * 100_000_000
    assert 50 < whole_process(child).megabytes < len(ballast) / 1e6


@pytest.mark.parametrize("name", [OURS, serve.JSONSCHEMA, serve.LIMIT])
def test_a_line_server_gives_the_runtimes_rates_in_either_manner(runtime, name):
    with LineServer(serve.COMMANDS[name]) as server:
        for table in (table_input(3), table_input(16, "weights")):
            contenders = {
                "Python": partial(wide.in_python, runtime, serve.TOOL, table, 1),
                "pipelined": partial(server.pipelined, serve.TOOL, table, 20),
                "one at a time": partial(server.one_at_a_time, serve.TOOL, table, 2),
            }
            for run in race(contenders, 1).values():
                assert len(run.answer["result"]["rates"]) == len(table["labels"])


@pytest.mark.parametrize("options", [{}, {"suffix": "jsonl"}, {"suffix": "parquet"}, {"free_text": True}])
def test_the_bare_count_agrees_with_the_report(data_folder, options):
    every = report.contenders(datasets.predictions(1000, **options))
    counted = race({name: every[name] for name in (OURS, report.DUCKDB)}, 1)[report.DUCKDB].answer["result"]
    assert counted["total"] == 1000
    assert 750 < counted["correct"] < 850


def test_the_wide_suite_has_a_working_job_for_every_tool(data_folder):
    runtime = Runtime(roots=[data_folder])
    assert {job.tool for job in wide.JOBS if not job.error} == {spec.name for spec in runtime.tools}
    with McpServer(ours("mcp", "--root", data_folder)) as server:
        server.start_up()
        for job in wide.JOBS:
            input = job.input(job.sizes.quick[0])
            answer = wide.in_python(runtime, job.tool, input, 1).answer
            assert answer.get("error", {}).get("code") == job.error
            assert server.one_at_a_time(job.tool, input, 1).answer == answer


@pytest.fixture(scope="module")
def rates():
    return coverage.simulate(*coverage.QUICK_SIZES, coverage.QUICK_TRIALS)


def test_intervals_cover_the_truth_about_95_times_in_100(rates):
    too_narrow = rates["ROC area 0.98, 10% positive", "ROC area is covered"]
    assert 0.8 < too_narrow.held < 0.92  # as the tool's manual warns
    covered = {
        key: rate.held for key, rate in rates.items() if "covered" in key[1] and rate is not too_narrow
    }
    assert covered == pytest.approx(dict.fromkeys(covered, 0.955), abs=0.035)


@pytest.mark.parametrize(
    ("population", "target"),
    [
        ("ROC area 0.85, 40% positive", "precision ≥ 0.8"),
        ("ROC area 0.85, 40% positive", "recall ≥ 0.8"),
        ("errors fall from 40% to 0", "risk ≤ 0.1"),
    ],
)
def test_chosen_meets_its_target_about_half_the_time_and_cautious_nearly_always(rates, population, target):
    assert rates[population, f"chosen meets {target}"].held == pytest.approx(0.5, abs=0.1)
    assert rates[population, f"cautious meets {target}"].held > 0.93


def test_cautious_is_seldom_given_for_a_target_that_no_threshold_truly_meets(rates):
    assert rates["errors flat at 12%", "chosen meets risk ≤ 0.1"].given > 0.9
    assert rates["errors flat at 12%", "cautious meets risk ≤ 0.1"].given < 0.06
