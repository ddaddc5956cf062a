"""Runs tool calls so that none waits for another, and stops those that nobody waits for."""

import asyncio
from concurrent.futures import Future, wait

from confusion_tools.agents.mcp.exchange import Exchange
from confusion_tools.agents.replies import result_text
from confusion_tools.runtime.catalogue import Spec
from confusion_tools.runtime.dispatcher import Runtime
from confusion_tools.runtime.errors import ToolError
from confusion_tools.runtime.threads import in_background

# A built-in table tool is done with this much in about a millisecond, so a thread would only slow it.
_QUICK_BYTES = 4096
# Time for a call that reads files to notice that it is stopped, and remove its temporary ones.
_CLEAN_UP_SECONDS = 3.0
# Arguments count as deep as the input of a `serve` request, so that both refuse the same ones.
_ARGUMENTS_DEPTH = 1


class Calls:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._reading: set[Future[None]] = set()
        self._is_stopped = False

    async def run(self, spec: Spec, exchange: Exchange) -> None:
        """Leaves the outcome in the exchange."""
        if spec.is_builtin and not spec.reads_files and len(exchange.text) <= _QUICK_BYTES:
            self._call(spec, exchange)
            return
        running = in_background(lambda: self._call(spec, exchange))
        if spec.reads_files:
            self._reading.add(running)
            running.add_done_callback(self._reading.discard)
        try:
            await asyncio.wrap_future(running)
        except asyncio.CancelledError:
            exchange.is_cancelled = True
            raise

    def stop(self) -> None:
        self._is_stopped = True
        wait(self._reading.copy(), _CLEAN_UP_SECONDS)

    def _call(self, spec: Spec, exchange: Exchange) -> None:
        try:
            result = self._runtime.dispatch(
                spec.name,
                exchange.arguments,
                exchange.text,
                _ARGUMENTS_DEPTH,
                cancelled=lambda: exchange.is_cancelled or self._is_stopped,
            )
        except ToolError as error:
            error.__traceback__ = None  # its frames would keep the request until a collection
            exchange.fail(error)
        else:
            exchange.succeed(result_text(result))
