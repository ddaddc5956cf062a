"""Column rates over JSON Lines, parsed and checked by pydantic."""

from typing import Any, Literal

from line_loop import serve
from numpy_rates import column_rates
from pydantic import BaseModel
from pydantic_types import Labels, Matrix


class Table(BaseModel, extra="forbid", strict=True):
    matrix: Matrix
    labels: Labels


class Request(BaseModel, extra="forbid", strict=True):
    id: int | str | None = None
    tool: Literal["confusion_column_rates"]
    input: Table


def answer(line: bytes) -> dict[str, Any]:
    request = Request.model_validate_json(line)
    return {"id": request.id, "result": {"rates": column_rates(request.input.matrix, request.input.labels)}}


serve(answer)
