"""Keeps the real stdin and stdout for the protocol. Claim them before any pack is imported."""

import io
import os
import sys
from typing import IO, Any

import orjson

_BUFFER_BYTES = 1 << 16


def claim_stdout() -> IO[bytes]:
    """From here on, whatever else writes to stdout, from Python, C or a child process, reaches stderr."""
    sys.stdout.flush()
    wire = _blocking_copy(1)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return os.fdopen(wire, "wb", _BUFFER_BYTES)


def claim_stdin() -> io.FileIO:
    """From here on, whatever else reads stdin finds it empty, and cannot swallow a request."""
    wire = _blocking_copy(0)
    nothing = os.open(os.devnull, os.O_RDONLY)
    os.dup2(nothing, 0)
    os.close(nothing)
    return io.FileIO(wire)


def write_json(output: IO[bytes], value: Any) -> None:
    output.write(orjson.dumps(value, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE))


def _blocking_copy(descriptor: int) -> int:
    """A parent may hand over a non-blocking pipe, on which a pause would look like the end."""
    if os.name == "posix":
        os.set_blocking(descriptor, True)
    return os.dup(descriptor)
