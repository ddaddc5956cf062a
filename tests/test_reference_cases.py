"""Requests with their right answers, kept as data in `cases/`. Paths in them start at `data/`.

An expected object may leave fields out, and `"<absent>"` forbids one.
"""

from pathlib import Path

import pytest
from support import json_lines, request_line, served

from confusion_tools import Runtime

TESTS = Path(__file__).parent
CASES = [
    pytest.param(case, id=f"{file.stem}: {case['name']}")
    for file in sorted((TESTS / "cases").glob("*.jsonl"))
    for case in json_lines(file.read_bytes())
]


def assert_matches(wanted, found, tolerance, place=""):
    if isinstance(wanted, dict):
        assert isinstance(found, dict), place
        for key, inner in wanted.items():
            assert (key in found) == (inner != "<absent>"), f"{place}/{key} in {found}"
            if key in found:
                assert_matches(inner, found[key], tolerance, f"{place}/{key}")
    elif isinstance(wanted, list):
        assert isinstance(found, list), place
        assert len(found) == len(wanted), place
        for index, pair in enumerate(zip(wanted, found, strict=True)):
            assert_matches(*pair, tolerance, f"{place}/{index}")
    elif type(wanted) is float or (type(wanted) is int and tolerance):
        assert found == pytest.approx(wanted, rel=1e-9, abs=tolerance or 1e-14), place
    else:
        assert found == wanted, place
        is_whole_rate = type(wanted) is int and wanted <= 1 and type(found) is float
        assert is_whole_rate or type(found) is type(wanted), place


@pytest.fixture(scope="module")
def reading_runtime():
    return Runtime(roots=TESTS.glob("data"))


@pytest.mark.parametrize("case", CASES)
def test_case(reading_runtime, case):
    [reply] = served(reading_runtime, request_line(case["tool"], case["input"]))
    outcome = "result" if "result" in case else "error"
    assert_matches({outcome: case[outcome]}, reply, case.get("tolerance"))
