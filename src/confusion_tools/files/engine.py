"""DuckDB, embedded: one database for the process, so that calls share one memory budget.

Each call has a `Session`: its own connection, temporary tables and scratch folder. It is
stopped at its time limit or when it is cancelled. Nothing read by one call is kept for another.
"""

import atexit
import os
import shutil
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import wait
from contextlib import ExitStack, contextmanager
from functools import cache, cached_property
from pathlib import Path
from typing import Any, TypeVar

import duckdb
import orjson

from confusion_tools.files.sql import literal
from confusion_tools.runtime.access import FileAccess
from confusion_tools.runtime.errors import ToolError
from confusion_tools.runtime.threads import in_background

# Read buffers and the part of a hash table that cannot spill take about this much.
_MEGABYTES_A_THREAD = 75
_MEGABYTES_A_CALL = 100
_WATCH_SECONDS = 0.05
_starting = threading.Lock()

Outcome = TypeVar("Outcome")


class CrowdedOut(Exception):
    """A call ran out of memory that other calls may have held."""


class _Engine:
    def __init__(self, memory_limit_mb: int) -> None:
        self.folder = tempfile.mkdtemp(prefix="confusion-tools-")
        atexit.register(shutil.rmtree, self.folder, ignore_errors=True)
        self.capacity = max(1, memory_limit_mb // _MEGABYTES_A_CALL)
        self.turns = threading.Semaphore(self.capacity)
        # One call takes turns at a time, or two that each want all of them would wait for ever.
        self.queue = threading.Lock()
        self.database = duckdb.connect(
            config={
                "memory_limit": f"{memory_limit_mb}MB",
                "threads": max(1, min(os.cpu_count() or 1, memory_limit_mb // _MEGABYTES_A_THREAD)),
                "temp_directory": str(Path(self.folder, "spill")),
                "autoinstall_known_extensions": False,
                "autoload_known_extensions": False,
                "enable_external_file_cache": False,
                "python_enable_replacements": False,
            }
        )


_shared_engine = cache(_Engine)


class Session:
    def __init__(self, access: FileAccess, deadline: float, engine: _Engine, cleanup: ExitStack) -> None:
        self.access = access
        self._deadline = deadline
        self._engine = engine
        self._cleanup = cleanup
        self._connection = cleanup.enter_context(engine.database.cursor())
        self._scratch_files = 0
        self._abandoned = False
        tracked = access.progress is not None
        self.run(f"SET enable_progress_bar_print = false; SET enable_progress_bar = {tracked}")

    def run(self, sql: str) -> duckdb.DuckDBPyConnection:
        self.check()
        return self._connection.execute(sql)

    def rows(self, sql: str) -> list[tuple[Any, ...]]:
        return self.run(sql).fetchall()

    def row(self, sql: str) -> tuple[Any, ...]:
        return self.rows(sql)[0]

    def values(self, columns: dict[str, str], rows: Sequence[Sequence[object]]) -> str:
        """A subquery for rows held in Python. `columns` maps names to types. One literal parses fastest."""
        records = orjson.dumps([dict(zip(columns, row, strict=True)) for row in rows]).decode()
        shape = orjson.dumps([columns]).decode()
        return f"(SELECT unnest(from_json_strict({literal(records)}, '{shape}'), recursive := true))"

    def scratch_file(self) -> Path:
        self._scratch_files += 1
        return self._scratch_folder / str(self._scratch_files)

    def check(self) -> None:
        """Raises if the call must stop. Work that does not run in DuckDB calls this as it goes."""
        if self._abandoned or (self.access.cancelled and self.access.cancelled()):
            raise ToolError("limit_exceeded", "The call was cancelled.") from None
        if time.monotonic() > self._deadline:
            raise ToolError(
                "limit_exceeded",
                f"Reading took longer than the time limit of {self.access.time_limit:g} s. Use a smaller "
                "file or a GROUP BY export with count, or start confusion-tools with a higher --time-limit.",
            ) from None

    def watch(self, work: Callable[[], Outcome]) -> Outcome:
        """Does the work in another thread, since one that waits in DuckDB sees no clock and no Ctrl-C."""
        outcome = in_background(work)
        try:
            while not wait([outcome], _WATCH_SECONDS).done:
                self.check()
                if self.access.progress and (percent := self._connection.query_progress()) >= 0:
                    self.access.progress(percent / 100)
        finally:
            while not outcome.done():
                self._abandoned = True
                self._connection.interrupt()
                wait([outcome], _WATCH_SECONDS)
        return outcome.result()

    @cached_property
    def _scratch_folder(self) -> Path:
        return Path(self._cleanup.enter_context(tempfile.TemporaryDirectory(dir=self._engine.folder)))


@contextmanager
def open_session(access: FileAccess, deadline: float, alone: bool = False) -> Iterator[Session]:
    """`alone` waits for the whole memory budget. Otherwise, running out of it may raise `CrowdedOut`."""
    with _starting:
        engine = _shared_engine(access.memory_limit_mb)
    with ExitStack() as cleanup:
        session = Session(access, deadline, engine, cleanup)
        while not engine.queue.acquire(timeout=_WATCH_SECONDS):
            session.check()
        try:
            for _ in range(engine.capacity if alone else 1):
                while not engine.turns.acquire(timeout=_WATCH_SECONDS):
                    session.check()
                cleanup.callback(engine.turns.release)
        finally:
            engine.queue.release()
        try:
            yield session
        except duckdb.OutOfMemoryException:
            if not alone:
                raise CrowdedOut from None
            raise ToolError(
                "limit_exceeded",
                f"Reading needs more than the memory limit of {access.memory_limit_mb} MB, or more disk. "
                "Start confusion-tools with a higher --memory-limit.",
            ) from None
        except duckdb.FatalException:
            _shared_engine.cache_clear()  # it would refuse every later query
            raise
