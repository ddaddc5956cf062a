"""Every limit and check, in both eras and over both transports."""

import json
import sys
from pathlib import Path

import pytest
from agents.peers import (
    HANDSHAKE,
    RATES,
    STATELESS,
    TABLE,
    HttpPeer,
    StdioPeer,
    announced_url,
    call,
    message,
    started,
)

from confusion_tools.runtime.limits import MAX_BYTES, MAX_NESTING, MAX_NODES

TOOL = "confusion_column_rates"


@pytest.fixture(
    scope="module",
    params=[(transport, revision) for transport in ("stdio", "http") for revision in (HANDSHAKE, STATELESS)],
    ids="-".join,
)
def peer(request, url):
    transport, revision = request.param
    if transport == "http":
        yield HttpPeer(url, revision)
    else:
        with started() as process:
            yield StdioPeer(process, revision)


def result_of(peer, tool, arguments):
    reply = peer.ask(call(tool, arguments, revision=peer.revision), tool)
    assert reply["id"] == 7
    return reply["result"]


def error_in(result):
    assert result["isError"] is True
    assert "structuredContent" not in result
    return json.loads(result["content"][0]["text"])["error"]


def with_cell(cell):
    return b'{"matrix": [[%b]], "labels": ["a"]}' % cell


def with_label(label):
    return b'{"matrix": [[1]], "labels": ["%b"]}' % label


def nested(levels):
    return b"[" * levels + b"]" * levels


FAULTS = {
    "NaN": (with_cell(b"NaN"), "invalid_json"),
    "overflow": (with_cell(b"1e400"), "invalid_json"),
    "lone surrogate": (with_label(rb"\ud800"), "invalid_json"),
    "bad UTF-8": (with_label(b"\xff"), "invalid_json"),
    "4,097 emoji": (with_label("😀".encode() * 4097), "limit_exceeded"),
    "nesting at the limit": (with_cell(nested(MAX_NESTING - 4)), "invalid_input"),
    "nesting past the limit": (with_cell(nested(MAX_NESTING - 3)), "limit_exceeded"),
    "nesting past any parser": (with_cell(nested(5000)), "limit_exceeded"),
    "nodes": (with_cell(b"0," * MAX_NODES + b"0"), "limit_exceeded"),
    "a boolean for a number": (with_cell(b"true"), "invalid_input"),
    "arguments that are no object": (b"[]", "invalid_input"),
    "null arguments": (b"null", "invalid_input"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_faulty_call_gets_an_error_result_and_the_server_goes_on(peer, fault):
    arguments, code = FAULTS[fault]
    assert error_in(result_of(peer, TOOL, arguments))["code"] == code
    assert result_of(peer, TOOL, TABLE)["structuredContent"] == RATES


def test_a_request_may_have_16_mib_and_no_more(peer):
    text = call(TOOL, TABLE, revision=peer.revision)
    largest = text[:-1].ljust(MAX_BYTES - 1) + b"}"
    assert peer.ask(largest, TOOL)["result"]["structuredContent"] == RATES
    assert error_in(peer.ask(b" " + largest, TOOL)["result"])["code"] == "limit_exceeded"


def test_an_id_is_found_at_the_end_of_a_request_that_is_too_large(peer):
    text = b'{"method":"tools/call","params":{"name":"%b"},"jsonrpc":"2.0","id":"last"}'
    reply = peer.ask(text % (b"a" * (MAX_BYTES + 3_000_000)), TOOL)
    assert (reply["id"], error_in(reply["result"])["code"]) == ("last", "limit_exceeded")


def test_both_copies_of_a_result_count_towards_the_reply_limit(peer):
    length = MAX_BYTES // 2 - 1000
    assert result_of(peer, "shout", {"length": length})["structuredContent"] == {"result": "a" * length}
    assert error_in(result_of(peer, "shout", {"length": MAX_BYTES // 2}))["code"] == "limit_exceeded"


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
@pytest.mark.parametrize("options", [(), ("--http", "0")], ids=["stdio", "http"])
def test_long_requests_are_refused_in_bounded_memory(options):
    with started(*options) as process:
        peer = HttpPeer(announced_url(process)) if options else StdioPeer(process)
        for length in [200_000_000, *[MAX_BYTES - 1000] * 12]:
            assert error_in(result_of(peer, TOOL, with_label(b"a" * length)))["code"] == "limit_exceeded"
        status = Path(f"/proc/{process.pid}/status").read_text()
    assert int(status.partition("VmHWM:")[2].split()[0]) < 280_000  # kB


def test_a_number_that_clients_cannot_carry_is_refused(peer):
    result = result_of(peer, "confusion_joint_rates", with_cell(b"1e300"))
    assert error_in(result)["code"] == "unsafe_output"


def test_a_pack_that_prints_does_not_corrupt_the_wire(peer):
    result = result_of(peer, "shout", {"length": 2})
    assert result["content"] == [{"type": "text", "text": '{"result":"aa"}'}]


@pytest.mark.parametrize(
    ("text", "id", "code"),
    [
        (b"not JSON", None, -32700),
        (b'{"jsonrpc": "2.0", "id": 3, "method": "ping", "params": {"a": NaN}}', 3, -32700),
        (b'{"jsonrpc": "2.0", "id": 3, "method": "ping", "params": {"a": %b}}' % nested(40), 3, -32600),
        (b'{"jsonrpc": "2.0", "id": 3}', 3, -32600),
        (b'{"id": "x", "method": "ping"}', "x", -32600),
        (message("ping", id=True), None, -32600),
        (message("ping", id=None), None, -32600),
        (message("tools/call", [1], id=3), 3, -32600),
        (b"[]", None, -32600),
    ],
)
def test_any_other_fault_is_a_protocol_error_with_the_id_if_there_is_one(peer, text, id, code):
    reply = peer.ask(text)
    assert (reply["id"], reply["error"]["code"]) == (id, code)
