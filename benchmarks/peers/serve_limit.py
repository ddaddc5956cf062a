"""Parsing and writing alone, with no check and no arithmetic."""

from typing import Any

import orjson
from kept_rates import kept_rates
from line_loop import serve


def answer(line: bytes) -> dict[str, Any]:
    request = orjson.loads(line)
    return {"id": request["id"], "result": {"rates": kept_rates(request["input"]["matrix"])}}


serve(answer)
