"""The JSON Lines protocol: each line that is not blank gets one reply, in order."""

import io
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from functools import cache
from typing import IO, Any

import orjson

from confusion_tools.runtime.dispatcher import Runtime
from confusion_tools.runtime.errors import ToolError
from confusion_tools.runtime.limits import MAX_BYTES
from confusion_tools.runtime.parsing import (
    PEEKED_BYTES,
    TooManyNodes,
    check_nesting,
    check_size,
    parse,
    peek_id,
)
from confusion_tools.runtime.schemas import SchemaFolder
from confusion_tools.runtime.validation import Validator

_BUFFER_BYTES = 1 << 20


def serve(runtime: Runtime, requests: io.RawIOBase, replies: IO[bytes]) -> None:
    write = replies.write
    request_format = _validator("request")
    # Flushing only before a read spares a system call for each request that was already waiting.
    for line in read_lines(requests, before_waiting=replies.flush):
        write(_answer(runtime, request_format, line))
    replies.flush()


def read_lines(source: io.RawIOBase, before_waiting: Callable[[], None] = lambda: None) -> Iterator[bytes]:
    """The lines that are not blank, without their ends.

    A line past the size limit loses its middle: it stays too long to be accepted, and memory stays bounded.
    """
    readline = io.BufferedReader(_Watched(source, before_waiting), _BUFFER_BYTES).readline
    longest = MAX_BYTES + len(b"\r\n") + 1
    while line := readline(longest):
        if len(line) == longest:
            tail, blank = b"", line.isspace()
            while not (tail or line).endswith(b"\n") and (more := readline(_BUFFER_BYTES)):
                tail, blank = (tail + more)[-PEEKED_BYTES:], blank and more.isspace()
            if not blank:
                yield line + tail
        elif not line.isspace() and not (line[0] == BOM_UTF8[0] and line.rstrip() == BOM_UTF8):
            yield line.rstrip(b"\r\n")


def _answer(runtime: Runtime, request_format: Validator, line: bytes) -> bytes:
    request_id = None
    try:
        request = parse(line)
        if not request_format.accepts(request, line):
            request_id = _usable_id(request.get("id") if isinstance(request, dict) else None)
            check_nesting(request)
            if fault := request_format.fault(request):
                raise _not_a_request(fault)
        request_id = request.get("id")
        if type(request_id) is float:  # 1.0 is an integer to JSON Schema
            request_id = _usable_id(request_id)
        result = runtime.dispatch(request["tool"], request["input"], line, 1)
        reply = b'{"id":%b,"result":%b}\n' % (orjson.dumps(request_id), result)
        if len(reply) > MAX_BYTES:  # a long id can tip it over
            check_size(reply[:-1], "reply")
        return reply
    except ToolError as error:
        # A frame that names its own error is a cycle, which would keep the request until a collection.
        error.__traceback__ = None
        if isinstance(error, TooManyNodes):
            request_id = _usable_id(peek_id(line))
        return orjson.dumps({"id": request_id, "error": error.to_json()}, option=orjson.OPT_APPEND_NEWLINE)


def _not_a_request(fault: ToolError) -> ToolError:
    code = fault.code if fault.code == "limit_exceeded" else "invalid_request"
    place = f"At {fault.path[:60]}: " if fault.path else ""
    return ToolError(
        code, f'A request is {{"id": 1, "tool": "NAME", "input": {{...}}}}. {place}{fault.message}'
    )


def _usable_id(candidate: Any) -> Any:
    if isinstance(candidate, list | dict) or _validator("id").fault(candidate):
        return None
    return int(candidate) if isinstance(candidate, float) else candidate


@cache
def _validator(name: str) -> Validator:
    return Validator(SchemaFolder().load(f"shared/protocol.json#/$defs/{name}"))


class _Watched(io.RawIOBase):
    def __init__(self, source: io.RawIOBase, before_read: Callable[[], None]) -> None:
        self._source = source
        self._before_read = before_read

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int | None:
        self._before_read()
        return self._source.readinto(buffer)
