"""The SDK's low-level server, with the runtime's tools. It is served by `stdio` or `http`."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from mcp import MCPError, types
from mcp.server import Server

from confusion_tools import __version__
from confusion_tools.agents.exports import export_tools
from confusion_tools.agents.mcp.calls import Calls
from confusion_tools.agents.mcp.exchange import current_exchange
from confusion_tools.runtime.dispatcher import Runtime
from confusion_tools.runtime.errors import ToolError

# The exchange fills it in, past the SDK.
_EMPTY_RESULT = types.CallToolResult(content=[])


@contextmanager
def open_server(runtime: Runtime) -> Iterator[Server[Any]]:
    """Calls that are still running at the end of the block are stopped."""
    calls = Calls(runtime)
    listing = types.ListToolsResult.model_validate({"tools": export_tools(runtime, "mcp")})

    async def list_tools(context: object, params: object) -> types.ListToolsResult:
        return listing

    async def call_tool(context: object, params: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            spec = runtime.spec(params.name)
        except ToolError as error:
            raise MCPError(types.INVALID_PARAMS, error.message, error.to_json()) from None
        await calls.run(spec, current_exchange.get())
        return _EMPTY_RESULT

    server: Server[Any] = Server(
        "confusion-tools",
        version=__version__,
        instructions=instructions(runtime),
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )
    server.middleware.clear()  # tracing, which slows every call and has no exporter here
    try:
        yield server
    finally:
        calls.stop()


def instructions(runtime: Runtime) -> str:
    """The roots come first, since some clients cut long instructions short."""
    if runtime.roots:
        folders = ", ".join(bytes(root).decode(errors="replace") for root in runtime.roots)
        files = (
            f"Tools read files only under these folders, and a relative path starts at the first: {folders}"
        )
    else:
        files = "No tool can read a file, until the user starts this server with --root DIR."
    questions = [f"- {spec.when_to_use} {spec.name}" for spec in runtime.tools]
    return "\n".join([files, "", "Which tool answers which question:", *questions])
