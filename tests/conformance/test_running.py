"""Wrong servers fail, each on the cases that show its flaw and on no others."""

import sys
from pathlib import Path

import pytest
from support import COMMAND, SAMPLES

from confusion_tools.conformance.running import all_cases, run_cases

FLAWED = [sys.executable, str(Path(__file__).with_name("flawed_server.py"))]
PATIENT = 120


@pytest.fixture(scope="module")
def cases(runtime):
    return all_cases([runtime.spec("confusion_column_rates")])


@pytest.fixture(scope="module")
def small_cases(cases):
    return [case for case in cases if len(case.payload) < 100_000]


def failures(verdicts):
    return {case.name: " ".join(reasons) for case, status, reasons in verdicts if status == "failed"}


def script(source):
    return [sys.executable, "-c", source]


def test_a_server_that_makes_other_permitted_choices_passes(cases):
    assert {verdict.status for verdict in run_cases(cases, [*FLAWED, "none"], PATIENT)} == {"passed"}


NEVER_PREDICTED = "example: A class that is never predicted has no rates"


@pytest.mark.parametrize(
    ("flaw", "case", "reason", "count"),
    [
        ("transposed", NEVER_PREDICTED, "/result/rates/0/1: found 0.0; wanted 0.5", 3),
        ("zero for null", NEVER_PREDICTED, "/result/rates/0/2: found 0; wanted null", 1),
        ("NaN for null", NEVER_PREDICTED, "/result/rates/0/2: found NaN; wanted a finite number", 1),
        ("strings in code points", "/labels/1: 4,097 emoji", "found a result; wanted limit_exceeded", 2),
        ("strings in bytes", "/labels/1: 4,096 emoji", "the input fits the schema and its limits", 1),
        ("spans in code points", "NaN as a value", "in UTF-16 code units", 10),
        ("unknown fields", "/no~1such~0field: unknown", "found a result; wanted invalid_input", 1),
        ("wrong code", "/labels: length 129", 'wanted limit_exceeded at "/labels"', 7),
        ("wrong path", "/labels/1: null", 'wanted invalid_input at "/labels/1"', 5),
        ("crash", "bad UTF-8", "exited with status 1 (stderr: UnicodeDecodeError", 1),
        ("answers blank lines", "blank lines get no reply", "wanted a reply with the id", 1),
        ("drops the last line", "a last line without a newline", "exited with status 0 without a reply", 1),
    ],
)
def test_a_flaw_fails_for_its_own_reason(small_cases, flaw, case, reason, count):
    verdicts = run_cases(small_cases, [*FLAWED, flaw], PATIENT)
    failed = failures(verdicts)
    assert reason in failed[case]
    assert len(failed) == count
    assert {verdict.status for verdict in verdicts} == {"passed", "failed"}


def test_a_hang_costs_one_time_out(small_cases):
    verdicts = run_cases(small_cases, [*FLAWED, "hang"], timeout=3)
    (reason,) = failures(verdicts).values()
    assert "timed out after 3 s: no reply" in reason
    statuses = [verdict.status for verdict in verdicts]
    assert set(statuses[statuses.index("failed") + 1 :]) == {"notRun"}


def test_a_server_that_keeps_losing_its_place_ends_the_run(small_cases):
    verdicts = run_cases(small_cases, [*FLAWED, "answers twice"], PATIENT)
    assert len(failures(verdicts)) == 10
    assert verdicts[-1].reasons == ["the server broke off or lost its place 10 times"]


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        (["./no-such-server"], "cannot start ./no-such-server"),
        (script("raise SystemExit('no licence')"), "exited with status 1 (stderr: no licence)"),
        (script("while True: print('starting')"), "no JSON object: starting"),
        (script("while True: print('x' * 9999, end='')"), "larger than 16,777,216 bytes"),
        (script("print('[' * 100000)"), "no JSON object"),
        (script("import os, time; os.close(1); time.sleep(600)"), "closed its stdout"),
    ],
)
def test_what_is_no_server_fails_once(cases, command, reason):
    first, *others = run_cases(cases, command, PATIENT)
    assert first.status == "failed"
    assert reason in first.reasons[0]
    assert {verdict.status for verdict in others} == {"notRun"}


def test_a_server_that_never_reads_cannot_block_the_tester(cases):
    largest = max(cases, key=lambda case: len(case.payload))
    (verdict,) = run_cases([largest], script("import time; time.sleep(600)"), timeout=0.3)
    assert verdict.reasons == ["timed out after 0.3 s: the server is not reading its input"]


def test_a_server_that_waits_for_the_end_of_input_fails(cases):
    (verdict,) = run_cases(cases[:1], script("import sys; sys.stdin.read()"), timeout=0.3)
    assert "must be flushed" in verdict.reasons[0]


@pytest.mark.parametrize(
    ("source", "timeout", "reason"),
    [
        ("raise SystemExit(3)", PATIENT, "exited with status 3 at the end of input"),
        ("print('bye')", PATIENT, "output after the last reply: bye"),
        ("import time; time.sleep(600)", 0.3, "timed out"),
    ],
)
def test_the_end_of_input_needs_a_clean_exit(cases, source, timeout, reason):
    (verdict,) = run_cases(cases[-1:], script(source), timeout)
    assert reason in verdict.reasons[0]


def test_a_flood_on_stderr_is_no_fault(cases):
    flood = "import os, sys; os.write(2, b'log' * 999999); os.execv(sys.argv[1], sys.argv[1:])"
    (verdict,) = run_cases(cases[:1], [*script(flood), *COMMAND, "serve"], PATIENT)
    assert verdict.status == "passed"


@pytest.mark.parametrize("root", ["none", "another", "samples"])
def test_file_examples_are_skipped_unless_the_files_can_be_reached(runtime, tmp_path, root):
    roots = {"none": [], "another": ["--root", str(tmp_path)], "samples": ["--root", str(SAMPLES)]}[root]
    cases = [case for case in all_cases([runtime.spec("predictions_describe")]) if case.spec]
    verdicts = run_cases(cases, [*COMMAND, "serve", *roots], PATIENT)
    assert {(verdict.case.needs_samples, verdict.status) for verdict in verdicts} == {
        (True, "passed" if root == "samples" else "skipped"),
        (False, "passed"),
    }
