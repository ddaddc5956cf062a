"""What several test modules need."""

import io
import json
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import strategies as st

from confusion_tools import ToolError
from confusion_tools.runtime.lines import serve

REPOSITORY = Path(__file__).parent.parent
SAMPLES = REPOSITORY / "tools" / "samples"
COMMAND = [sys.executable, "-m", "confusion_tools"]


def run(*arguments, stdin=b"", **options):
    """Runs the command line as a user would."""
    words = [*COMMAND, *map(str, arguments)]
    return subprocess.run(words, input=stdin, capture_output=True, timeout=300, **options)


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def refusal(runtime, tool, input):
    with pytest.raises(ToolError) as raised:
        runtime.call(tool, input)
    return raised.value


def served(runtime, text):
    """The replies to the bytes of some request lines, without starting a process."""
    replies = io.BytesIO()
    serve(runtime, io.BytesIO(text), replies)
    return json_lines(replies.getvalue())


def request_line(tool, input, id=1):
    return json.dumps({"id": id, "tool": tool, "input": input}).encode() + b"\n"


def table(matrix, **fields):
    """A table tool's input, with the labels c0, c1 and so on."""
    return {"matrix": matrix, "labels": [f"c{index}" for index in range(len(matrix))], **fields}


def transposed(matrix):
    return [list(column) for column in zip(*matrix, strict=True)]


def reordered(matrix, order):
    return [[matrix[row][column] for column in order] for row in order]


@st.composite
def matrices(draw, cells, sizes):
    """Square, and filled from a few drawn values, since drawing each cell of a large one is slow."""
    size, pool = draw(sizes), draw(st.lists(cells, min_size=1, max_size=10))
    random = draw(st.randoms(use_true_random=True))
    empty_row, empty_column = draw(st.integers(0, 3 * size)), draw(st.integers(0, 3 * size))
    return [
        [0 if row == empty_row or column == empty_column else random.choice(pool) for column in range(size)]
        for row in range(size)
    ]


def write_one_tool_pack(folder, source):
    """A pack whose tool `probe` takes no input and runs the function `run` of `source`."""
    spec = {"specVersion": 1, "name": "probe", "title": "Probe", "description": "Probes."}
    spec |= {"whenToUse": "In tests.", "handler": "probe:run", "schema": "probe.json"}
    spec["examples"] = [{"title": "Nothing", "input": {}, "result": None}]
    schemas = {
        "input": {"type": "object", "properties": {}, "additionalProperties": False},
        "output": {"type": "object", "properties": {"result": True}},
    }
    for kind, document in (("tools", spec), ("schemas", {"$defs": schemas})):
        (folder / kind).mkdir()
        (folder / kind / "probe.json").write_text(json.dumps(document))
    (folder / "probe.py").write_text(source)
    return folder
