"""One line on stderr during a long read, if a person is watching. It needs no escape code."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

# A shorter read is over before the line could be read.
QUIET_SECONDS = 1.0
_REFRESH_SECONDS = 0.2
_LINE_WIDTH = 40


@contextmanager
def reading_progress() -> Iterator[Callable[[float], None] | None]:
    """Yields the `progress` of a call. The clock runs on through steps that report none."""
    if not sys.stderr.isatty():
        yield None
        return
    started, finished, step = time.monotonic(), threading.Event(), ""

    def note(share: float) -> None:
        nonlocal step
        step = f", {share:.0%} of this pass"

    def show() -> None:
        if finished.wait(QUIET_SECONDS):
            return
        while not finished.is_set():
            _overwrite(f"Reading: {time.monotonic() - started:.0f} s{step}")
            finished.wait(_REFRESH_SECONDS)
        _overwrite("")

    ticker = threading.Thread(target=show, daemon=True)
    ticker.start()
    try:
        yield note
    finally:
        finished.set()
        ticker.join()


def _overwrite(line: str) -> None:
    print(f"\r{line:<{_LINE_WIDTH}}\r", end="", file=sys.stderr, flush=True)
