"""From a Python caller's value to JSON text, so that it takes the same way as any other input."""

from math import isfinite
from typing import Any

import orjson

from confusion_tools.runtime.errors import ToolError, pointer
from confusion_tools.runtime.limits import MAX_NESTING
from confusion_tools.runtime.parsing import too_deep

# Dates and dataclasses are refused, not turned into text or objects that the caller never wrote.
_OPTIONS = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_PASSTHROUGH_DATETIME | orjson.OPT_PASSTHROUGH_DATACLASS


def to_json_text(value: object) -> bytes:
    try:
        text = orjson.dumps(value, option=_OPTIONS)
        if b"null" not in text:  # orjson writes NaN as null
            return text
    except orjson.JSONEncodeError:
        pass
    return orjson.dumps(_plain(value, ()))


def _plain(value: Any, steps: tuple[str | int, ...]) -> Any:
    """The slow way, which finds the value to blame."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, dict | list | tuple) and len(steps) >= MAX_NESTING:
        raise too_deep("request")
    if isinstance(value, dict):
        return {_text(key, steps): _plain(item, (*steps, key)) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item, (*steps, index)) for index, item in enumerate(value)]
    if value is None or (isinstance(value, int) and -(2**63) <= value < 2**64):
        return value
    if isinstance(value, int | float):
        # As on the wire, an integer past 64 bits is read as a float.
        if (isinstance(value, int) and value.bit_length() > 1023) or not isfinite(value):
            found = value if isinstance(value, float) else "an integer too large for a double"
            raise ToolError("invalid_input", f"Found {found}; a number must be finite.", pointer(steps))
        return float(value)
    return _text(value, steps)


def _text(value: object, steps: tuple[str | int, ...]) -> str:
    if not isinstance(value, str):
        message = f"Found a Python {type(value).__name__}; wanted JSON values, with strings as keys."
        raise ToolError("invalid_input", message, pointer(steps))
    try:
        return value.encode().decode()
    except UnicodeEncodeError:
        message = "The string holds a lone surrogate; wanted valid Unicode."
        raise ToolError("invalid_input", message, pointer(steps)) from None
