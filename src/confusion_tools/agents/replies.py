"""The JSON text that a model reads. An error explains itself, since some clients hide the error flag."""

import orjson

from confusion_tools.runtime.errors import ToolError


def result_text(result: bytes) -> str:
    return f'{{"result":{result.decode()}}}'


def error_text(error: ToolError) -> str:
    return orjson.dumps({"error": error.to_json()}).decode()
