"""MCP on stdin and stdout, with bounded lines. Calls in flight at the end of input are still answered."""

import asyncio
import io
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextvars import Context
from functools import partial
from threading import Condition
from typing import IO, Any

from anyio import EndOfStream
from anyio.abc import ObjectReceiveStream, ObjectSendStream
from mcp import types
from mcp.server import Server
from mcp.shared.message import ServerMessageMetadata, SessionMessage

from confusion_tools.agents.mcp.exchange import Exchange, Refused, current_exchange
from confusion_tools.runtime.limits import MAX_BYTES
from confusion_tools.runtime.lines import read_lines
from confusion_tools.runtime.threads import in_background

# Reading pauses while more than this is unanswered, so that a flood of requests cannot fill the memory.
_MAX_BACKLOG_BYTES = 4 * MAX_BYTES


def serve_stdio(server: Server[Any], requests: io.RawIOBase, replies: IO[bytes]) -> None:
    """The calling thread only waits, so an interrupt reaches it whatever the pipes are doing."""
    write_failure: Future[None] = Future()

    async def serve() -> None:
        pipes = _Pipes(requests, replies, write_failure)
        await server.run(pipes, pipes, server.create_initialization_options())

    serving = in_background(lambda: asyncio.run(serve()))
    for ended in wait([serving, write_failure], return_when=FIRST_COMPLETED).done:
        ended.result()


class _Backlog:
    """The bytes that were read and not yet answered."""

    def __init__(self) -> None:
        self._bytes = 0
        self._changed = Condition()

    def add(self, line: bytes) -> None:
        with self._changed:
            self._bytes += len(line)

    def remove(self, line: bytes) -> None:
        with self._changed:
            self._bytes -= len(line)
            self._changed.notify()

    def wait_until_at_most(self, size: int) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self._bytes <= size)


class _Pipes(ObjectReceiveStream[SessionMessage], ObjectSendStream[SessionMessage]):
    """Both of the SDK's streams in one object, which spares each message two hops between tasks."""

    def __init__(self, requests: io.RawIOBase, replies: IO[bytes], write_failure: Future[None]) -> None:
        self._replies = replies
        self._write_failure = write_failure
        self._backlog = _Backlog()
        self._lines: asyncio.Queue[bytes | None] = asyncio.Queue()
        # The SDK handles a message in the context that it finds here.
        self.last_context = Context()
        in_background(partial(self._read, requests, asyncio.get_running_loop()))

    async def receive(self) -> SessionMessage:
        while line := await self._lines.get():
            try:
                exchange = Exchange(line)
            except Refused as refused:
                self._write(refused.reply)
                self._backlog.remove(line)
                continue
            if not isinstance(exchange.message, types.JSONRPCRequest):
                self._backlog.remove(line)
            self.last_context = Context()
            self.last_context.run(current_exchange.set, exchange)
            return SessionMessage(exchange.message, ServerMessageMetadata(on_request_unanswered=self._settle))
        self._lines.put_nowait(None)  # for the next to ask
        raise EndOfStream

    async def send(self, item: SessionMessage) -> None:
        envelope = item.message.model_dump(by_alias=True, exclude_unset=True)
        self._write(current_exchange.get().reply(envelope))
        if "method" not in envelope:
            await self._settle()

    async def aclose(self) -> None:
        """The pipes are the caller's."""

    async def _settle(self) -> None:
        exchange = current_exchange.get()
        self._backlog.remove(exchange.text)
        exchange.close()

    def _read(self, requests: io.RawIOBase, loop: asyncio.AbstractEventLoop) -> None:
        try:
            for line in read_lines(requests):
                self._backlog.add(line)
                loop.call_soon_threadsafe(self._lines.put_nowait, line)
                self._backlog.wait_until_at_most(_MAX_BACKLOG_BYTES)
            # The SDK drops whatever is in flight once it sees the end.
            self._backlog.wait_until_at_most(0)
        finally:
            loop.call_soon_threadsafe(self._lines.put_nowait, None)

    def _write(self, reply: bytes) -> None:
        if self._write_failure.done():
            return
        try:
            self._replies.write(reply + b"\n")
            self._replies.flush()
        except OSError as error:
            self._write_failure.set_exception(error)
