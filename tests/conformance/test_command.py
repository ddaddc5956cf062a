"""`conformance` as a user runs it."""

import json
import sys
from base64 import b64decode

import pytest
from conformance.packs import write_pack
from support import COMMAND, REPOSITORY, json_lines, run

READER = """
print("loading")
def read(input, access):
    file = access.roots[0] / "note.txt"
    return {"text": file.read_text()}
def run(input):
    return input
"""


def test_this_product_passes_with_packs_that_have_samples_of_their_own(runtime, tmp_path):
    packs = [REPOSITORY / "examples/pack"]
    for name in ("first", "second"):
        examples = [{"title": "A note", "input": {"text": ""}, "result": {"text": name}}]
        files = {"tools/samples/note.txt": name}
        packs += [
            write_pack(
                tmp_path / name, name, code=READER, reader="handlers:read", examples=examples, files=files
            )
        ]
    tested = run("conformance", "--json", "--timeout=120", *(f"--tools={pack}" for pack in packs))
    report = json.loads(tested.stdout)
    assert [case for case in report["cases"] if case["status"] != "passed"] == []
    assert (tested.returncode, report["ok"], report["passed"]) == (0, True, len(report["cases"]))
    tools = {spec.name for spec in runtime.tools} | {"split_bill", "first", "second", None}
    assert {case["tool"] for case in report["cases"]} == tools


def test_another_command_is_run_as_given_on_the_chosen_tools():
    chosen = ["--tool", "confusion_row_rates", "--tool", "predictions_describe"]
    tested = run("conformance", *chosen, "--timeout=120", "--", *COMMAND, "serve")
    *table, _, skipped, verdict = tested.stdout.decode().splitlines()
    assert tested.returncode == 0
    assert [line.split()[0] for line in table] == ["confusion_row_rates", "predictions_describe", "protocol"]
    assert skipped.startswith("Skipped: the server's first root is not")
    assert verdict.startswith("PASSED")
    assert verdict.endswith("skipped")


def test_a_failure_exits_1_and_shows_the_servers_text_escaped():
    server = [sys.executable, "-c", r"import os; os.write(1, '\x1b[2J\x9b\u202e\n'.encode())"]
    tested = run("conformance", "--tool", "confusion_row_rates", "--", *server)
    assert tested.returncode == 1
    assert r"no JSON object: \x1b[2J\x9b\u202e" in tested.stdout.decode()
    assert "FAILED: 1 failed" in tested.stdout.decode()


def test_the_dump_is_enough_to_replay_a_case(tmp_path):
    file = tmp_path / "cases.jsonl"
    assert run("conformance", "--tool", "confusion_row_rates", "--dump", file).stdout == b""
    assert run("conformance", "--tool", "confusion_row_rates", "--dump").stdout == file.read_bytes()
    cases = {case["name"]: case for case in json_lines(file.read_bytes())}
    for name in ("bad UTF-8", "16,777,217 bytes", "/labels: length 129"):
        case = cases[name]
        text = case["send"].encode() if "send" in case else b64decode(case["sendBase64"])
        (reply,) = json_lines(run("serve", stdin=text[:1] + b" " * case.get("padding", 0) + text[1:]).stdout)
        assert reply["error"]["code"] in case["replies"][0]["error"]["codes"]


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        (["--tool", "confusion_row_rate"], 'Did you mean "confusion_row_rates"?'),
        (["--timeout", "0"], "above 0"),
        (["--timeout", "inf"], "above 0"),
        (["--tool", "confusion_row_rates", "--dump", "missing/cases.jsonl"], "cannot write"),
    ],
)
def test_a_usage_error_exits_2(tmp_path, options, complaint):
    tested = run("conformance", *options, cwd=tmp_path)
    assert tested.returncode == 2
    assert complaint in tested.stderr.decode()
