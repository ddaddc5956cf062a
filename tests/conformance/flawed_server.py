"""`serve` with one deliberate flaw, named on the command line. It tests the tester."""

import io
import json
import re
import sys
import threading

from confusion_tools import Runtime
from confusion_tools.runtime.lines import serve

RUNTIME = Runtime()


def answer(line):
    replies = io.BytesIO()
    serve(RUNTIME, io.BytesIO(line), replies)
    return replies.getvalue()


def replacing(old, new):
    return lambda line: re.sub(old, new, answer(line))


def editing(member, edit):
    def edited(line):
        if not (text := answer(line)):
            return text
        reply = json.loads(text)
        if member in reply:
            edit(reply[member], line)
        return json.dumps(reply).encode() + b"\n"

    return edited


def transpose(result, line):
    result["rates"] = list(zip(*result["rates"], strict=True))


def zero_nulls(result, line):
    result["rates"] = [[rate or 0 for rate in row] for row in result["rates"]]


def count_code_points(error, line):
    if "span" in error:
        units = line.decode(errors="replace").encode("utf-16-le")
        error["span"] = {end: len(units[: 2 * at].decode("utf-16-le")) for end, at in error["span"].items()}


def answer_differently(error, line):
    """Choices that the contract leaves open."""
    if "distinct" in error["message"]:
        error["path"] = "/labels"
    if "span" in error:
        error["span"] = {
            "start": 0,
            "end": len(line.rstrip().decode(errors="replace").encode("utf-16-le")) // 2,
        }
    error["message"] = "No."


def accept_unknown_fields(line):
    return answer(line.replace(b',"no/such~field":1', b""))


def hang_on_null(line):
    return threading.Event().wait() if b":null" in line else answer(line)


def crash_on_bad_utf8(line):
    return answer(line.decode().encode())


FLAWS = {
    "none": editing("error", answer_differently),
    "transposed": editing("result", transpose),
    "zero for null": editing("result", zero_nulls),
    "NaN for null": replacing(rb"0\.5,null", b"0.5,NaN"),
    "strings in code points": lambda line: answer(line.replace("😀".encode() * 4096, b"x" * 4096)),
    "strings in bytes": lambda line: answer(line.replace("😀".encode() * 4096, b"x" * 4 * 4096)),
    "spans in code points": editing("error", count_code_points),
    "unknown fields": accept_unknown_fields,
    "wrong code": replacing(b"limit_exceeded", b"invalid_input"),
    "wrong path": replacing(rb'"path":"/labels/\d+"', b'"path":"/labels"'),
    "hang": hang_on_null,
    "crash": crash_on_bad_utf8,
    "answers blank lines": lambda line: answer(line) or answer(b"?"),
    "answers twice": lambda line: answer(line) * 2,
    "drops the last line": lambda line: answer(line) if line.endswith(b"\n") else b"",
}

if __name__ == "__main__":
    reply_to = FLAWS[sys.argv[1]]
    for line in sys.stdin.buffer:
        sys.stdout.buffer.write(reply_to(line))
        sys.stdout.buffer.flush()
