import gc
import io
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator
from support import json_lines, request_line, served, table, write_one_tool_pack

from confusion_tools import Runtime
from confusion_tools.runtime.limits import MAX_BYTES, MAX_NODES
from confusion_tools.runtime.lines import serve
from confusion_tools.runtime.schemas import SchemaFolder

REPLY = Draft202012Validator(SchemaFolder().load("shared/protocol.json#/$defs/reply"))
GOOD = request_line("confusion_row_rates", {"matrix": [[1]], "labels": ["é"]})
ANSWER = {"id": 1, "result": {"rates": [[1]]}}
BOM = "\ufeff".encode()


class Trickle(io.RawIOBase):
    """Gives one piece for each read, and notes what had been delivered by then."""

    def __init__(self, pieces, delivered):
        self.pieces, self.delivered, self.seen = iter(pieces), delivered, []

    def readinto(self, buffer):
        self.seen.append(self.delivered.getvalue().count(b"\n"))
        piece = next(self.pieces, b"")
        buffer[: len(piece)] = piece
        return len(piece)


def example_requests(runtime):
    specs = [spec for spec in runtime.tools if not spec.reads_files]
    return [request_line(spec.name, example["input"]) for spec in specs for example in spec.examples]


@pytest.mark.parametrize(
    ("text", "count"),
    [
        (b"", 0),
        (b"\n \t\r\n\n", 0),
        (BOM, 0),
        (GOOD.rstrip(), 1),
        (BOM + GOOD, 1),
        (BOM + b"\r\n" + GOOD, 1),
        (GOOD.replace(b"\n", b"\r\n\r\n") * 2, 2),
        (GOOD.replace(b",", b",\r"), 1),
        (GOOD.replace(rb"\u00e9", "\u2028\x85".encode()), 1),
    ],
)
def test_line_ends_and_blank_lines(runtime, text, count):
    assert served(runtime, text) == [ANSWER] * count


def test_a_blank_line_of_any_length_gets_no_reply(runtime):
    spaces = b" " * (MAX_BYTES + 2**21)
    assert served(runtime, spaces + b"\n" + GOOD) == [ANSWER]
    refused, answer = served(runtime, spaces + b"x" + spaces + b"\n" + GOOD)
    assert (refused["error"]["code"], answer) == ("limit_exceeded", ANSWER)


def test_each_reply_is_delivered_before_the_next_read(runtime):
    delivered = io.BytesIO()
    requests = Trickle([GOOD + GOOD + GOOD[:9], GOOD[9:], b"\n", b"x\n"], delivered)
    replies = io.BufferedWriter(delivered)
    serve(runtime, requests, replies)
    assert requests.seen == [0, 2, 3, 3, 4]


@pytest.mark.parametrize(
    ("written", "echoed"),
    [('"a"', "a"), ('""', ""), ("null", None), ("0", 0), ("1.0", 1), ("-0.0", 0), ("1e3", 1000)]
    + [(str(edge), edge) for edge in (2**53 - 1, 1 - 2**53)],
)
@pytest.mark.parametrize(
    "rest",
    [
        '"tool": "confusion_row_rates", "input": {"matrix": [], "labels": []}',
        '"tool": "nothing", "input": {}',
        '"tool": "nothing"',
    ],
    ids=["result", "unknown tool", "no request"],
)
def test_the_id_is_echoed(runtime, written, echoed, rest):
    [reply] = served(runtime, f'{{"id": {written}, {rest}}}'.encode())
    assert repr(reply["id"]) == repr(echoed)


@pytest.mark.parametrize("id", [True, 1.5, 2**53, -(2**53), [1], {}])
def test_an_unusable_id_is_refused_and_not_echoed(runtime, id):
    [reply] = served(runtime, request_line("confusion_row_rates", table([]), id))
    assert (reply["id"], reply["error"]["code"]) == (None, "invalid_request")


DEEP = "[" * 33 + "]" * 33
MANY = "[" + "0," * MAX_NODES + "0]"


@pytest.mark.parametrize(
    ("line", "id", "code", "path"),
    [
        ("x" * (MAX_BYTES + 1), None, "limit_exceeded", None),
        (f'{{"id": 1, "x": {DEEP},}}', None, "invalid_json", None),
        (f'{{"id": 1, "x": {DEEP}}}', 1, "limit_exceeded", None),
        (f'{{"id": 1, "x": {MANY}}}', 1, "limit_exceeded", None),
        (f'{{"x": {MANY}, "id": "last"}}', "last", "limit_exceeded", None),
        ('{"id": 1, "tool": "nothing", "input": {}, "x": 1}', 1, "invalid_request", None),
        ('{"id": 1, "tool": "nothing", "input": {"x": 1}}', 1, "unknown_tool", None),
        (
            request_line("confusion_row_rates", table([[1, 2], [-1]])).decode(),
            1,
            "invalid_input",
            "/matrix/1/0",
        ),
        (request_line("confusion_row_rates", table([[1, 2], [1]])).decode(), 1, "invalid_input", "/matrix/1"),
    ],
    ids=["size", "JSON", "nesting", "nodes", "nodes, id last", "shape", "name", "schema", "rules"],
)
def test_of_several_faults_the_earliest_kind_is_reported(runtime, line, id, code, path):
    [reply] = served(runtime, line.encode())
    assert (reply["id"], reply["error"]["code"], reply["error"].get("path")) == (id, code, path)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (b"null", "Found null; wanted an object."),
        (
            b'{"tool": "t", "inputs": {}}',
            'At /inputs: Unknown field "inputs". Did you mean "input"? '
            'The fields not yet given are: "id", "input".',
        ),
        (
            b'{"tool": "t", "input": "{}"}',
            """At /input: Found "{}"; wanted an object. input holds the tool's fields.""",
        ),
    ],
)
def test_a_wrong_shape_is_shown_the_right_one(runtime, line, message):
    [reply] = served(runtime, line)
    assert (
        reply["error"]["message"] == f'A request is {{"id": 1, "tool": "NAME", "input": {{...}}}}. {message}'
    )


def test_the_reply_limit_counts_the_id(tmp_path):
    length = MAX_BYTES - len('{"id":1,"result":""}')
    runtime = Runtime(packs=[write_one_tool_pack(tmp_path, f"def run(input): return 'x' * {length}")])
    fitting, refused = served(runtime, request_line("probe", {}, 1) + request_line("probe", {}, 10))
    assert len(fitting["result"]) == length
    assert (refused["id"], refused["error"]["code"]) == (10, "limit_exceeded")


SPLINTERS = [b"\n", b"\r", b"\\", b'"', b"\0", b"\xff", b"\xf0\x9f", BOM, b"null", b"-", b"e999", b"[" * 300]
DAMAGE = st.tuples(st.integers(0, 300), st.integers(0, 4), st.sampled_from(SPLINTERS) | st.binary(max_size=3))


@settings(max_examples=300)
@given(st.data(), st.lists(DAMAGE, max_size=4), st.integers(1, 200))
def test_damaged_bytes_get_one_valid_reply_for_each_line(runtime, data, damage, piece_size):
    text = data.draw(st.sampled_from(example_requests(runtime)))
    for place, removed, added in damage:
        place %= len(text) + 1
        text = text[:place] + added + text[place + removed :]
    text += b"\n" + GOOD
    delivered = io.BytesIO()
    pieces = [text[start : start + piece_size] for start in range(0, len(text), piece_size)]
    serve(runtime, Trickle(pieces, delivered), delivered)
    replies = json_lines(delivered.getvalue())
    assert len(replies) == sum(1 for line in text.split(b"\n") if line.removeprefix(BOM).strip())
    assert replies[-1] == ANSWER
    for reply in replies:
        REPLY.validate(reply)
        assert reply.get("error", {}).get("code") != "internal_error"


def test_mixed_requests_leave_memory_flat_and_no_cycles(runtime):
    def serve_round(number):
        fresh = [f"{number}:{index}" for index in range(50)]
        lines = [
            *example_requests(runtime) * 10,
            *(request_line(name, {}, name) for name in fresh),
            *(request_line("confusion_row_rates", {"matrix": [[-1]], "labels": [name]}) for name in fresh),
            *(f'{{"id": "{name}"}}\n{name}\n{DEEP}\n'.encode() for name in fresh),
        ]
        serve(runtime, io.BytesIO(b"".join(lines)), io.BytesIO())
        return gc.collect(), sys.getallocatedblocks()

    gc.disable()
    try:
        in_cycles, blocks = zip(*map(serve_round, range(8)), strict=True)
    finally:
        gc.enable()
    assert not any(in_cycles[2:])
    assert blocks[-1] - blocks[2] < 100  # one block lost for each request of any one kind would be 250
