"""The official client, in both eras and over both transports."""

import asyncio
import json

import pytest
from agents.peers import HANDSHAKE, SERVER, STATELESS
from mcp import Client, MCPError, StdioServerParameters
from support import SAMPLES

from confusion_tools import Runtime
from confusion_tools.agents import export_tools
from confusion_tools.agents.mcp.server import instructions
from confusion_tools.conformance.judging import differences

pytestmark = pytest.mark.anyio
EXAMPLES = [
    pytest.param(spec.name, example, id=f"{spec.name}-{index}")
    for spec in Runtime().tools
    for index, example in enumerate(spec.examples)
]


@pytest.fixture(scope="module")
def anyio_backend():
    return "asyncio"


@pytest.fixture(scope="module", params=["stdio-legacy", "stdio-auto", "http-legacy", "http-auto"])
async def client(request, url, anyio_backend):
    transport, mode = request.param.split("-")
    server = url if transport == "http" else StdioServerParameters(command=SERVER[0], args=SERVER[1:])
    async with Client(server, mode=mode) as client:
        assert client.protocol_version == (HANDSHAKE if mode == "legacy" else STATELESS)
        yield client


async def test_the_listing_is_the_export(client, packed):
    listed = [
        tool.model_dump(by_alias=True, exclude_unset=True) for tool in (await client.list_tools()).tools
    ]
    assert listed == export_tools(packed, "mcp")


@pytest.mark.parametrize(("tool", "example"), EXAMPLES)
async def test_each_example_gives_its_stated_outcome(client, tool, example):
    reply = await client.call_tool(tool, example["input"])
    (content,) = reply.content
    found = json.loads(content.text)
    expected = {key: example[key] for key in ("result", "error") if key in example}
    assert list(differences(found, expected)) == []
    assert reply.is_error == ("error" in example)
    assert reply.structured_content == (None if reply.is_error else found)


async def test_an_unknown_tool_is_a_protocol_error_that_names_the_nearest(client):
    with pytest.raises(MCPError, match='Did you mean "confusion_report"') as raised:
        await client.call_tool("confusion_reprot", {})
    assert raised.value.code == -32602


async def test_the_instructions_give_the_roots_and_each_tools_question(client, packed):
    assert str(SAMPLES.resolve()) in client.instructions
    for spec in packed.tools:
        assert f"{spec.when_to_use} {spec.name}" in client.instructions


def test_the_instructions_say_when_there_is_no_root(runtime):
    assert instructions(runtime).startswith("No tool can read a file")


async def test_32_http_clients_each_get_their_own_answer(url):
    all_connected = asyncio.Barrier(32)

    async def totals(number):
        mode = "legacy" if number % 2 else "auto"
        # The longer labels send a call to a thread.
        labels = ["a" * (5000 if number % 4 < 2 else 1)]
        async with Client(url, mode=mode, validate_tool_results=False) as client:
            await all_connected.wait()
            inputs = [{"matrix": [[10 * number + turn]], "labels": labels} for turn in range(3)]
            replies = await asyncio.gather(
                *(client.call_tool("confusion_joint_rates", one) for one in inputs)
            )
        return [reply.structured_content["result"]["total"] for reply in replies]

    found = await asyncio.gather(*map(totals, range(32)))
    assert found == [[10 * number + turn for turn in range(3)] for number in range(32)]
