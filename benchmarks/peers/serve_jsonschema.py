"""Column rates over JSON Lines, checked by the jsonschema library."""

from typing import Any

import orjson
from jsonschema import Draft202012Validator
from line_loop import serve
from numpy_rates import column_rates


def closed(required: list[str], **properties: object) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": required, "additionalProperties": False}


def bounded(items: object) -> dict[str, Any]:
    return {"type": "array", "maxItems": 128, "items": items}


TABLE = closed(
    ["matrix", "labels"],
    matrix=bounded(bounded({"type": "number", "minimum": 0})),
    labels=bounded({"type": "string", "maxLength": 8192}),
)
REQUEST = Draft202012Validator(
    closed(
        ["tool", "input"],
        id={"type": ["string", "integer"]},
        tool={"const": "confusion_column_rates"},
        input=TABLE,
    )
)


def answer(line: bytes) -> dict[str, Any]:
    request = orjson.loads(line)
    for error in REQUEST.iter_errors(request):
        raise ValueError(f"{error.json_path}: {error.message}")
    return {"id": request.get("id"), "result": {"rates": column_rates(**request["input"])}}


serve(answer)
