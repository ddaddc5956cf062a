"""What several test modules need."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from confusion_tools import ToolError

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
