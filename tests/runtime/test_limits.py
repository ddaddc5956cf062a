"""Under, at and over each limit. The numbers are spelt out, since they are a promise to clients."""

import json
import sys
from functools import partial
from subprocess import PIPE, Popen

import pytest
from support import COMMAND, json_lines, request_line, served, table

MIB = 2**20
GOOD = request_line("confusion_row_rates", table([[1]]))


def outcome(runtime, line):
    [reply] = served(runtime, line)
    return reply["error"]["code"] if "error" in reply else "result"


def around(limit):
    return pytest.mark.parametrize(
        ("amount", "wanted"), [(limit - 1, "result"), (limit, "result"), (limit + 1, "limit_exceeded")]
    )


@around(16 * MIB)
@pytest.mark.parametrize("end", [b"\n", b"\r\n", b""])
def test_request_size(runtime, amount, wanted, end):
    assert outcome(runtime, GOOD.rstrip().rjust(amount) + end) == wanted


@around(500_000)
def test_nodes(runtime, amount, wanted):
    # Twelve nodes stand outside the samples, and a sample is six: a row, its four scores and a label.
    samples, spare = divmod(amount - 12, 6)
    given = {"scores": [[1, 0, 0, 0]] * samples, "actual": ["a"] * samples}
    line = request_line("confusion_from_scores", given | {"labels": list("abcd"), "rejectLabel": "none"})
    # A repeated key counts each time, though the last one wins.
    assert outcome(runtime, b"{" + b'"id": 0, ' * spare + line[1:]) == wanted


@pytest.mark.parametrize("place", ["request", "id", "tool", "input", "field", "labels"])
@pytest.mark.parametrize("depth", [31, 32, 33, 300, 1024, 1025])
@pytest.mark.parametrize(("opening", "closing"), [("[", "]"), ('{"a":', "}")])
def test_nesting(runtime, place, depth, opening, closing):
    template, outside = {
        "request": ("@", 0),
        "id": ('{"id": @, "tool": "confusion_row_rates", "input": {}}', 1),
        "tool": ('{"tool": @, "input": {}}', 1),
        "input": ('{"tool": "nothing", "input": @}', 1),
        "field": ('{"tool": "confusion_row_rates", "input": {"matrix": [], "labels": [], "x": @}}', 2),
        "labels": ('{"tool": "confusion_row_rates", "input": {"matrix": [], "labels": [@, @]}}', 3),
    }[place]
    line = template.replace("@", opening * (depth - outside) + "0" + closing * (depth - outside))
    wanted = ["limit_exceeded"] if depth > 32 else ["invalid_request", "unknown_tool", "invalid_input"]
    assert outcome(runtime, line.encode()) in wanted


@around(8192)
@pytest.mark.parametrize(("letter", "units"), [("a", 1), ("€", 1), ("😀", 2), ("\U0010ffff", 2)])
@pytest.mark.parametrize("escaped", [False, True])
def test_string_length_in_utf16_units(runtime, amount, wanted, letter, units, escaped):
    text = letter * (amount // units) + "a" * (amount % units)
    as_label = {"tool": "confusion_row_rates", "input": {"matrix": [[1]], "labels": [text]}}
    as_id = {"id": text, "tool": "confusion_row_rates", "input": table([])}
    for request in (as_label, as_id):
        assert outcome(runtime, json.dumps(request, ensure_ascii=escaped).encode()) == wanted


@around(128)
def test_list_length(runtime, amount, wanted):
    assert outcome(runtime, request_line("confusion_row_rates", table([[1] * amount] * amount))) == wanted


@around(100_000)
def test_sample_list_length(runtime, amount, wanted):
    samples = {"actual": ["a"] * amount, "predicted": ["a"] * amount}
    assert outcome(runtime, request_line("confusion_matrix", samples)) == wanted


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces RLIMIT_AS")
def test_monstrous_lines_are_refused_within_a_gibibyte_and_the_next_is_served():
    import resource

    monsters = [
        [b"x" * MIB] * 200,
        [b"[" * 100_000, b"]" * 100_000],
        [b"[", b"[]," * 5_000_000, b"[]]"],
        [b"[", b'"",' * 5_000_000, b"0]"],
    ]
    objects = b",".join([b'{"a":' * 20 + b"0" + b"}" * 20] * 23_800)
    # Within every limit, but each copy that the validator makes of it takes 300 MB.
    monsters.append([b'{"tool": "nothing", "input": {}, "id": [', objects, b"]}"])
    cap = partial(resource.setrlimit, resource.RLIMIT_AS, (1024 * MIB, 1024 * MIB))
    with Popen([*COMMAND, "serve"], stdin=PIPE, stdout=PIPE, preexec_fn=cap) as server:
        for pieces in monsters:
            server.stdin.writelines([*pieces, b"\n", GOOD])
        replies = json_lines(server.communicate()[0])
    assert [reply["error"]["code"] for reply in replies[::2]] == ["limit_exceeded"] * 4 + ["invalid_request"]
    assert replies[1::2] == [{"id": 1, "result": {"rates": [[1]]}}] * len(monsters)
