"""The loop of the JSON Lines peers."""

import sys
from collections.abc import Callable
from typing import Any

import orjson

MAX_BYTES = 16 * 1024 * 1024


def serve(answer: Callable[[bytes], dict[str, Any]]) -> None:
    """`answer` refuses a line by raising `ValueError`. orjson writes NaN as null."""
    replies = sys.stdout.buffer
    for line in sys.stdin.buffer:
        try:
            if len(line) > MAX_BYTES:
                raise ValueError("the request is too large")
            reply = answer(line)
        except ValueError as error:
            reply = {"id": None, "error": {"message": str(error)[:500]}}
        replies.write(orjson.dumps(reply, option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_APPEND_NEWLINE))
        replies.flush()
