import json
import os
import subprocess
import sys
from subprocess import PIPE, Popen

import pytest
from support import COMMAND, json_lines, request_line, run, table, write_one_tool_pack

from confusion_tools.runtime.limits import MAX_BYTES

TOOL = "confusion_column_rates"
INPUT = json.dumps(table([[2, 1], [0, 1]]), indent=2).encode()
REPLY = b'{"result":{"rates":[[1.0,0.5],[0.0,0.5]]}}\n'
UNRULY = """
import os, sys
print("on import", sys.stdin.read())

def run(input):
    print("from Python")
    os.write(1, b"from C")
    return sys.stdin.read()
"""


@pytest.mark.parametrize("blocking", [True, False], ids=["blocking pipe", "non-blocking pipe"])
def test_serve_replies_before_more_is_sent(blocking):
    reading_end, writing_end = os.pipe()
    os.set_blocking(reading_end, blocking)
    with Popen([*COMMAND, "serve"], stdin=reading_end, stdout=PIPE) as server:
        os.close(reading_end)
        with os.fdopen(writing_end, "wb", 0) as requests:
            for number in range(1, 50):
                requests.write(request_line("confusion_joint_rates", table([[number]]), number))
                reply = json.loads(server.stdout.readline())
                assert reply == {"id": number, "result": {"total": number, "rates": [[1]]}}
    assert server.returncode == 0


def test_serve_exits_0_after_errors_and_gives_the_same_bytes_each_time(runtime):
    examples = [
        (spec, example) for spec in runtime.tools if not spec.reads_files for example in spec.examples
    ]
    requests = b"".join(request_line(spec.name, example["input"]) for spec, example in examples) + b"junk"
    first, second = (run("serve", stdin=requests, env=os.environ | {"PYTHONHASHSEED": s}) for s in "12")
    assert (first.returncode, first.stderr, len(json_lines(first.stdout))) == (0, b"", len(examples) + 1)
    assert first.stdout == second.stdout


@pytest.mark.parametrize(
    ("arguments", "stdin", "stdout"),
    [
        (["serve"], request_line("probe", {}) * 2, b'{"id":1,"result":""}\n' * 2),
        (["call", "probe"], b"{}", b'{"result":""}\n'),
    ],
    ids=["serve", "call"],
)
def test_a_handler_cannot_touch_the_wire(tmp_path, arguments, stdin, stdout):
    done = run(*arguments, "--tools", write_one_tool_pack(tmp_path, UNRULY), stdin=stdin)
    assert done.stdout == stdout
    assert all(noise in done.stderr for noise in (b"on import", b"from Python", b"from C"))


@pytest.mark.parametrize("file", [[], ["-"], ["/dev/stdin"]], ids=str)
def test_call_reads_stdin_in_any_layout(file):
    done = run("call", TOOL, *file, stdin="\ufeff".encode() + INPUT.replace(b"\n", b"\r\n"))
    assert (done.returncode, done.stdout, done.stderr) == (0, REPLY, b"")


def test_call_reads_a_file_with_options_in_between(tmp_path):
    (tmp_path / "input.json").write_bytes(INPUT)
    assert run("call", TOOL, "--root", tmp_path, tmp_path / "input.json").stdout == REPLY


@pytest.mark.parametrize(
    ("tool", "stdin", "code"),
    [(TOOL, b"", "invalid_json"), (TOOL, b"[]", "invalid_input"), ("nothing", INPUT, "unknown_tool")],
    ids=["empty", "no object", "no tool"],
)
def test_call_exits_1_with_an_error_reply(tool, stdin, code):
    done = run("call", tool, stdin=stdin)
    [reply] = json_lines(done.stdout)
    assert (done.returncode, list(reply), reply["error"]["code"], done.stderr) == (1, ["error"], code, b"")


def test_call_has_the_size_limit_of_serve():
    assert run("call", TOOL, stdin=INPUT.rjust(MAX_BYTES) + b"\r\n").stdout == REPLY
    assert b"limit_exceeded" in run("call", TOOL, stdin=INPUT.rjust(MAX_BYTES + 1)).stdout


def test_call_on_a_table_tool_imports_nothing_heavy():
    given_table = json.dumps(table([[2, 1], [0, 1]], rowsAre="actual", cells="counts")).encode()
    for tool, stdin in ((TOOL, INPUT), ("confusion_report", given_table)):
        command = [sys.executable, "-X", "importtime", *COMMAND[1:], "call", tool]
        log = subprocess.run(command, input=stdin, capture_output=True, check=True).stderr.decode()
        imported = {line.split()[-1].partition(".")[0] for line in log.splitlines()}
        assert "jsonschema_rs" in imported
        assert not imported & {"mcp", "duckdb", "rich", "jsonschema", "numpy"}
