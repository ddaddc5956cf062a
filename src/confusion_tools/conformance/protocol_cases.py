"""The cases of the line protocol itself.

Each calls a tool that does not exist, so `unknown_tool` shows that a request passed every earlier
check, and no tool's own fault can fail it.
"""

from codecs import BOM_UTF8
from collections.abc import Iterator
from typing import Any

from confusion_tools.conformance.cases import Case, Expected, Span, json_line
from confusion_tools.conformance.wording import shown
from confusion_tools.runtime.limits import MAX_BYTES, MAX_LIST_ITEMS, MAX_NESTING, MAX_NODES, MAX_SAFE_INTEGER
from confusion_tools.runtime.parsing import utf16_length

# No spec can have this name.
_NO_TOOL = "no-such-tool"
_PIPELINED_REQUESTS = 20
# So many that an offset in code points, or in bytes, lands far from the fault.
_WIDE_TEXT = "😀" * 40


def protocol_cases(ids: Iterator[int]) -> Iterator[Case]:
    for family in (_id_cases, _shape_cases, _line_cases, _syntax_cases, _limit_cases, _stream_cases):
        yield from family(ids)


def _request(request_id: Any, **input: Any) -> bytes:
    return json_line({"id": request_id, "tool": _NO_TOOL, "input": input})


def _refused(code: str, *ids: Any) -> Expected:
    return {"ids": list(ids), "error": {"codes": [code]}}


def _read(request_id: Any) -> Expected:
    return _refused("unknown_tool", request_id)


def _id_cases(ids: Iterator[int]) -> Iterator[Case]:
    yield Case("no id", json_line({"tool": _NO_TOOL, "input": {}}), [_read(None)])
    for good in (0, MAX_SAFE_INTEGER, -MAX_SAFE_INTEGER, "", "7", 'é😀"\\\n\u2028'):
        yield Case(f"the id {shown(good)}", _request(good), [_read(good)])
    for bad in (1.5, True, MAX_SAFE_INTEGER + 1, [1]):
        yield Case(f"the unusable id {shown(bad)}", _request(bad), [_refused("invalid_request", None)])


def _shape_cases(ids: Iterator[int]) -> Iterator[Case]:
    values: list[Any] = [None, 1, "text", []]
    for value in values:
        yield Case(f"{shown(value)} as a request", json_line(value), [_refused("invalid_request", None)])
    shapes: dict[str, dict[str, Any]] = {
        "no tool": {"input": {}},
        "no input": {"tool": _NO_TOOL},
        "a number as tool": {"tool": 1, "input": {}},
        "a list as input": {"tool": _NO_TOOL, "input": []},
        "an unknown request field": {"tool": _NO_TOOL, "input": {}, "extra": 1},
    }
    for (name, fields), number in zip(shapes.items(), ids, strict=False):
        yield Case(name, json_line({"id": number, **fields}), [_refused("invalid_request", number)])


def _line_cases(ids: Iterator[int]) -> Iterator[Case]:
    layouts = {
        "a reply before more input is sent": b"%b\n",
        "blank lines get no reply": b"\n \t\n\r\n%b\n",
        "CRLF": b"%b\r\n",
        "white space around a request": b" \t%b \t\n",
    }
    for (name, layout), number in zip(layouts.items(), ids, strict=False):
        yield Case(name, layout % _request(number).rstrip(), [_read(number)])
    numbers = [next(ids) for _ in range(_PIPELINED_REQUESTS)]
    requests = b"".join(map(_request, numbers))
    yield Case("requests sent together are answered in order", requests, list(map(_read, numbers)))


def _syntax_cases(ids: Iterator[int]) -> Iterator[Case]:
    """Parsers blame different ends of a bad token, or its neighbours, so a span need only touch it."""
    wrong_values = ("NaN", "-Infinity", "1e400", r'"\ud800"', "'text'", "[1,]", "01", "tru", '"\t"', "1 2")
    for wrong, number in zip(wrong_values, ids, strict=False):
        before, after = _request(number, wide=_WIDE_TEXT, wrong=None, last=_WIDE_TEXT).decode().split("null")
        text = (before + wrong + after).encode()
        start = utf16_length(before)
        yield _not_json(f"{wrong} as a value", text, number, (start - 1, start + len(wrong) + 1))
    number = next(ids)
    request = _request(number, text="?")
    yield _not_json("bad UTF-8", request.replace(b"?", b"\xff"), number)
    yield _not_json("an unfinished request", request.replace(b"}}", b"}"), number)
    yield _not_json("two requests on one line", request.rstrip() + request, number)


def _not_json(name: str, line: bytes, request_id: int, fault: tuple[int, int] | None = None) -> Case:
    limit = utf16_length(line.decode(errors="replace"))
    start, end = fault or (0, limit)
    expected = _refused("invalid_json", None, request_id)
    expected["error"]["span"] = Span(start=start, end=end, limit=limit)
    return Case(name, line, [expected])


def _limit_cases(ids: Iterator[int]) -> Iterator[Case]:
    for excess in (-1, 0, 1):
        # The request and its input are two levels. With id and tool they are four nodes.
        depth, nodes = MAX_NESTING + excess, MAX_NODES + excess
        # Only a list that is too deep holds a number, so it does not matter whether that counts as a level.
        nested = _nested(depth - 2, [0] if excess > 0 else [])
        for name, value in ((f"nesting {depth}", nested), (f"{nodes:,} nodes", _tree(nodes - 4))):
            number = next(ids)
            yield Case(name, _request(number, value=value), [_within_or_over(excess, number)])
        yield _size_case(excess, next(ids))


def _size_case(excess: int, request_id: int) -> Case:
    request = _request(request_id).rstrip()
    size = MAX_BYTES + excess
    # At the limit there is no line end, so it does not matter whether one counts.
    line = request + b"\n" if excess else request
    replies = [_within_or_over(excess, request_id)]
    return Case(f"{size:,} bytes", line, replies, padding=size - len(request), ends_input=not excess)


def _within_or_over(excess: int, request_id: int) -> Expected:
    """A request that is past a limit need not be read as far as its id."""
    return _refused("limit_exceeded", None, request_id) if excess > 0 else _read(request_id)


def _nested(levels: int, innermost: list[Any]) -> list[Any]:
    return [_nested(levels - 1, innermost)] if levels > 1 else innermost


def _tree(nodes: int) -> Any:
    """A value of exactly so many nodes, in which no list is too long."""
    if nodes == 1:
        return 0
    branches = min(nodes - 1, MAX_LIST_ITEMS)
    size, larger = divmod(nodes - 1, branches)
    return [_tree(size + 1) if larger else 0] * larger + [_tree(size)] * (branches - larger)


def _stream_cases(ids: Iterator[int]) -> Iterator[Case]:
    number = next(ids)
    yield Case("a last line without a newline", _request(number).rstrip(), [_read(number)], ends_input=True)
    yield Case("a leading BOM", BOM_UTF8 + _request(number), [_read(number)], starts_input=True)
    yield Case("exit 0 at the end of input", b"", [], ends_input=True)
