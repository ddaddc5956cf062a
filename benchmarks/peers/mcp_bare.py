"""The official SDK's low-level server on its own stdio transport, with no check and no arithmetic."""

import anyio
import orjson
from kept_rates import kept_rates
from mcp import types
from mcp.server import Server
from mcp.server.stdio import stdio_server


async def list_tools(context: object, params: object) -> types.ListToolsResult:
    return types.ListToolsResult(
        tools=[types.Tool(name="confusion_column_rates", input_schema={"type": "object"})]
    )


async def call_tool(context: object, params: types.CallToolRequestParams) -> types.CallToolResult:
    reply = {"result": {"rates": kept_rates(params.arguments["matrix"])}}
    text = types.TextContent(type="text", text=orjson.dumps(reply).decode())
    return types.CallToolResult(content=[text], structured_content=reply)


async def main() -> None:
    server = Server("peer", on_list_tools=list_tools, on_call_tool=call_tool)
    async with stdio_server() as (requests, replies):
        await server.run(requests, replies, server.create_initialization_options())


anyio.run(main)
