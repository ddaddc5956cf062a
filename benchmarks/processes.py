"""Contenders as child processes. The clients only move bytes while the clock runs."""

import os
import re
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from itertools import count as counter
from pathlib import Path
from threading import Thread
from typing import Any, Self

import orjson

from benchmarks.race import BenchmarkError, Run, timed

Json = dict[str, Any]
Command = Sequence[str | Path]

_HERE = Path(__file__).parent
_READ_BYTES = 1 << 20
# Some containers set these. They would time compiling and unbuffered writes, which users do not pay for.
_UNUSUAL = ("PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED")
_ENVIRONMENT = {name: value for name, value in os.environ.items() if name not in _UNUSUAL}


def ours(*arguments: str | Path) -> Command:
    return [sys.executable, "-m", "confusion_tools", *arguments]


def peer(script: str, *arguments: str | Path) -> Command:
    return [sys.executable, _HERE / "peers" / f"{script}.py", *arguments]


def whole_process(command: Command, stdin: bytes = b"") -> Run:
    """For a command that prints one reply and exits."""
    launcher = [sys.executable, "-I", "-S", _HERE / "launcher.py"]
    ended = subprocess.run([*launcher, *command], input=stdin, capture_output=True, env=_ENVIRONMENT)
    if not ended.stdout:
        raise BenchmarkError(f"{' '.join(map(str, command))} failed:\n{ended.stderr.decode()}")
    seconds, peak_bytes = map(float, ended.stderr.split()[-2:])
    return Run(seconds, _without_id(ended.stdout), peak_bytes / 1e6)


def request_line(tool: str, input: Json) -> bytes:
    return orjson.dumps({"id": 1, "tool": tool, "input": input}) + b"\n"


class _Server:
    def __init__(self, command: Command) -> None:
        self._started = time.perf_counter()
        self._process = subprocess.Popen(
            command, _READ_BYTES, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=_ENVIRONMENT
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._process.terminate()
        self._process.communicate()

    def _send(self, text: bytes) -> None:
        self._process.stdin.write(text)
        self._process.stdin.flush()

    def _ask(self, line: bytes) -> bytes:
        self._send(line)
        return self._received(self._process.stdout.readline())

    def _received(self, text: bytes) -> bytes:
        if not text:
            raise BenchmarkError(f"{' '.join(map(str, self._process.args))} ended without a reply")
        return text

    def _peak_megabytes(self) -> float | None:
        """So far. Only Linux tells it of a running process."""
        with suppress(FileNotFoundError):
            status = Path(f"/proc/{self._process.pid}/status").read_text()
            return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) * 1024 / 1e6
        return None


class LineServer(_Server):
    def one_at_a_time(self, tool: str, input: Json, count: int) -> Run:
        line = request_line(tool, input)
        seconds, reply = timed(lambda: self._ask(line), count)
        return Run(seconds, _without_id(reply), self._peak_megabytes())

    def pipelined(self, tool: str, input: Json, count: int) -> Run:
        writer = Thread(target=self._send, args=[request_line(tool, input) * count], daemon=True)
        chunks, waiting = [], count
        started = time.perf_counter()
        writer.start()
        while waiting:
            chunks.append(self._received(self._process.stdout.read1(_READ_BYTES)))
            waiting -= chunks[-1].count(b"\n")
        seconds = (time.perf_counter() - started) / count
        writer.join()
        return Run(seconds, _without_id(b"".join(chunks).splitlines()[-1]), self._peak_megabytes())


class McpServer(_Server):
    _ids = counter(1)

    def start_up(self) -> Run:
        """From the start of the process until it has listed its tools."""
        client = {"name": "benchmark", "version": "1"}
        hello = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client}
        agreed = orjson.loads(self._request(b"initialize", orjson.dumps(hello)))["result"]["protocolVersion"]
        self._send(b'{"jsonrpc":"2.0","method":"notifications/initialized"}\n')
        listing = self._request(b"tools/list", b"{}")
        seconds = time.perf_counter() - self._started
        if not orjson.loads(listing).get("result", {}).get("tools"):
            raise BenchmarkError(f"no tools were listed: {listing!r:.500}")
        return Run(seconds, {"result": agreed}, self._peak_megabytes())

    def one_at_a_time(self, tool: str, input: Json, count: int) -> Run:
        params = orjson.dumps({"name": tool, "arguments": input})
        seconds, reply = timed(lambda: self._request(b"tools/call", params), count)
        match orjson.loads(reply):
            case {"result": {"structuredContent": answer}}:
                pass
            case {"result": {"content": [{"text": text}]}} if text.startswith("{"):
                answer = orjson.loads(text)
            case {"error": {"data": error}}:
                answer = {"error": error}
            case _:
                raise BenchmarkError(f"{tool} failed: {reply!r:.500}")
        return Run(seconds, answer, self._peak_megabytes())

    def _request(self, method: bytes, params: bytes) -> bytes:
        envelope = b'{"jsonrpc":"2.0","id":%d,"method":"%b","params":%b}\n'
        return self._ask(envelope % (next(self._ids), method, params))


def _without_id(reply: bytes) -> Json:
    return {name: value for name, value in orjson.loads(reply).items() if name != "id"}
