import os
import signal
from subprocess import PIPE, Popen

import pytest
from support import COMMAND, request_line, run, table

from confusion_tools import __version__

REQUEST = request_line("confusion_row_rates", table([[1]]))


def test_version():
    done = run("--version")
    assert (done.returncode, done.stdout.decode()) == (0, f"confusion-tools {__version__}\n")


def test_the_help_names_the_commands():
    done = run("--help")
    assert done.returncode == 0
    assert {"serve", "call", "list", "describe", "mcp", "report"} <= set(done.stdout.decode().split())


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("", "required: COMMAND"),
        ("srve", "invalid choice"),
        ("--root . serve", "invalid choice"),
        ("serve --roo .", "unrecognized arguments"),
        ("serve --root missing", "is not a folder"),
        ("serve --tools .", "not a tool pack"),
        ("serve --time-limit 0", "must be above 0"),
        ("call", "required: TOOL"),
        ("call confusion_row_rates missing.json", "cannot read missing.json"),
        ("call confusion_row_rates .", "cannot read ."),
        ("describe confusion_reprot", 'Did you mean "confusion_report"?'),
    ],
)
def test_a_usage_error_exits_2_with_nothing_on_stdout(tmp_path, arguments, complaint):
    done = run(*arguments.split(), cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, b"")
    assert complaint in done.stderr.decode()
    assert b"Traceback" not in done.stderr


@pytest.mark.parametrize(
    "arguments", ["serve", "call confusion_row_rates", "list", "describe confusion_report"]
)
def test_a_closed_pipe_ends_quietly(arguments):
    reading_end, writing_end = os.pipe()
    os.close(reading_end)
    with Popen([*COMMAND, *arguments.split()], stdin=PIPE, stdout=writing_end, stderr=PIPE) as process:
        os.close(writing_end)
        _, complaints = process.communicate(REQUEST)
    assert (process.returncode, complaints) == (0, b"")


def test_ctrl_c_ends_quietly():
    def heed_ctrl_c():  # a shell has its background jobs ignore it
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with Popen(
        [*COMMAND, "serve"], 0, stdin=PIPE, stdout=PIPE, stderr=PIPE, preexec_fn=heed_ctrl_c
    ) as server:
        server.stdin.write(REQUEST)
        assert b"rates" in server.stdout.readline()
        server.send_signal(signal.SIGINT)
        assert (server.wait(timeout=60), server.stderr.read()) == (130, b"")
