import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import duckdb
import pytest
from support import refusal

from confusion_tools import Runtime, ToolError
from confusion_tools.files.engine import open_session
from confusion_tools.files.reading import reader
from confusion_tools.runtime.access import FileAccess

DATA = "actual,predicted\na,a\n"
ENDLESS = "SELECT sum(hash(range)) FROM range(1e15::BIGINT)"


def access(folder, **changes):
    return FileAccess((folder.path,), True, 60, 300)._replace(**changes)


def test_a_query_stops_at_the_time_limit(folder):
    session = open_session(access(folder, time_limit=0.1), time.monotonic() + 0.1)
    with pytest.raises(ToolError, match="--time-limit"), session as opened:
        opened.watch(partial(opened.rows, ENDLESS))


def test_a_query_stops_when_it_is_cancelled_and_reports_progress_until_then(folder):
    shares = []
    session = open_session(
        access(folder, cancelled=lambda: bool(shares), progress=shares.append), float("inf")
    )
    with pytest.raises(ToolError, match="cancelled"), session as opened:
        opened.watch(partial(opened.rows, ENDLESS))
    assert 0 <= shares[0] <= 1


def test_the_limits_of_a_runtime_reach_its_calls(folder):
    request = {"path": folder.write("a.csv", DATA)}
    assert (
        "time limit"
        in refusal(Runtime([folder.path], time_limit=1e-9), "predictions_describe", request).message
    )
    error = refusal(Runtime([folder.path], memory_limit_mb=1), "predictions_describe", request)
    assert (error.code, "--memory-limit" in error.message) == ("limit_exceeded", True)


def test_no_extension_is_installed_or_loaded_and_scratch_files_are_private(folder):
    with open_session(access(folder), float("inf")) as session:
        settings = (
            "current_setting('autoinstall_known_extensions'), current_setting('autoload_known_extensions')"
        )
        assert session.row(f"SELECT {settings}") == (False, False)
        scratch = session.scratch_file().parent
        assert scratch.stat().st_mode & 0o077 == 0
    assert not scratch.exists()


def test_a_file_that_is_replaced_between_calls_is_read_afresh(folder):
    assert folder.report(DATA)["labels"] == ["a"]
    before = (folder.path / "data.csv").stat()
    folder.write("data.csv", DATA.replace("a,a", "b,b"))
    os.utime(folder.path / "data.csv", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert folder.report()["labels"] == ["b"]


def test_a_file_that_changes_during_a_call_is_refused(folder):
    rewriting = reader(lambda reading: folder.write("a.csv", DATA * 2))
    with pytest.raises(ToolError, match="changed while"):
        rewriting({"path": folder.write("a.csv", DATA)}, access(folder))


def test_threads_that_share_a_runtime_get_their_own_answers(folder):
    def total(rows):
        return folder.report("actual,predicted\n" + "a,a\n" * rows, f"{rows}.csv")["total"]

    with ThreadPoolExecutor(16) as threads:
        assert list(threads.map(total, range(1, 33))) == list(range(1, 33))
    assert len(list(Path(folder.path).iterdir())) == 32


def test_a_call_that_runs_out_of_shared_memory_tries_again_with_all_of_it(folder):
    turns_left = []

    def read(reading):
        turns_left.append(reading.session._engine.turns._value)
        if len(turns_left) == 1:
            raise duckdb.OutOfMemoryException
        return {}

    assert reader(read)({}, access(folder)) == {}
    assert turns_left == [2, 0]


def test_ctrl_c_during_a_query_is_no_internal_error(folder):
    once = iter([partial(os.kill, os.getpid(), signal.SIGINT)])
    interrupting = access(folder, progress=lambda share: next(once, bool)())
    with pytest.raises(KeyboardInterrupt), open_session(interrupting, time.monotonic() + 20) as session:
        session.watch(partial(session.rows, ENDLESS))
