"""The process under test. Whatever it does, no wait outlasts the time-out and no buffer grows for ever."""

import os
import signal
from collections.abc import Sequence
from concurrent.futures import Future, wait
from contextlib import suppress
from subprocess import PIPE, Popen, TimeoutExpired
from typing import IO, TypeVar, cast

from confusion_tools.conformance.wording import excerpt
from confusion_tools.runtime.limits import MAX_BYTES
from confusion_tools.runtime.threads import in_background

T = TypeVar("T")

_KEPT_STDERR_BYTES = 4096
# How long a process that has closed its stdout, or is being killed, gets to finish.
_GRACE_SECONDS = 1.0


class Breakdown(Exception):
    """The conversation cannot go on with this process."""


class Silence(Breakdown):
    """The time-out passed."""


class Server:
    def __init__(self, command: Sequence[str], timeout: float) -> None:
        self.command = command
        self._timeout = timeout
        try:
            # Its own session, so that `stop` also ends whatever a wrapper script started.
            self._process = Popen(command, stdin=PIPE, stdout=PIPE, stderr=PIPE, start_new_session=True)
        except OSError as error:
            raise Breakdown(f"cannot start {command[0]}: {error.strerror}") from None
        self._stdin = cast(IO[bytes], self._process.stdin)
        self._stdout = cast(IO[bytes], self._process.stdout)
        self._stderr_tail = b""
        self._draining = in_background(self._drain_stderr)
        self._sending = in_background(lambda: None)

    def send(self, text: bytes, then_close: bool) -> None:
        """Returns at once, since a server may need its replies read before it reads on."""

        def write() -> None:
            with suppress(OSError):  # a server that has gone shows in `receive`
                self._stdin.write(text)
                self._stdin.flush()
                if then_close:
                    self._stdin.close()

        self._await(self._sending, "the server did not read all of the last request")
        self._sending = in_background(write)

    def receive(self) -> bytes:
        line = self._read_line("no reply (each must be flushed before the server reads on)")
        if not line:
            raise Breakdown(f"the server {self._ending()} without a reply")
        if len(line.rstrip(b"\r\n")) > MAX_BYTES:
            raise Breakdown(f"the reply is larger than {MAX_BYTES:,} bytes")
        return line

    def expect_clean_exit(self) -> None:
        still_running = "the server did not exit at the end of input"
        if line := self._read_line(still_running):
            raise Breakdown(f"found output after the last reply: {excerpt(line)}")
        if self._await(in_background(self._process.wait), still_running) != 0:
            raise Breakdown(f"the server {self._ending()} at the end of input; wanted status 0")

    def stop(self) -> None:
        if hasattr(os, "killpg"):
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.kill()
        self._process.wait()
        # Closing waits for a read or write in progress, which a runaway child can prolong.
        wait([in_background(self._stdin.close), in_background(self._stdout.close)], _GRACE_SECONDS)

    def _read_line(self, complaint: str) -> bytes:
        return self._await(in_background(lambda: self._stdout.readline(MAX_BYTES + len(b"\r\n"))), complaint)

    def _await(self, task: Future[T], complaint: str) -> T:
        try:
            return task.result(self._timeout)
        except TimeoutError:
            reason = complaint if self._sending.done() else "the server is not reading its input"
            raise Silence(f"timed out after {self._timeout:g} s: {reason}") from None

    def _ending(self) -> str:
        try:
            status = self._process.wait(_GRACE_SECONDS)
        except TimeoutExpired:
            return "closed its stdout"
        wait([self._draining], _GRACE_SECONDS)
        last_line = self._stderr_tail.strip().rpartition(b"\n")[2]
        return f"exited with status {status}" + (f" (stderr: {excerpt(last_line)})" if last_line else "")

    def _drain_stderr(self) -> None:
        with cast(IO[bytes], self._process.stderr) as stderr:
            while more := os.read(stderr.fileno(), _KEPT_STDERR_BYTES):
                self._stderr_tail = (self._stderr_tail + more)[-_KEPT_STDERR_BYTES:]
