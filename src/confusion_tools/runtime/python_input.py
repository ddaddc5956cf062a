"""From a Python caller's value to JSON text, so that it takes the same way as any other input."""

from contextlib import suppress
from operator import methodcaller
from sys import float_info
from typing import Any

import orjson

from confusion_tools.runtime.errors import ToolError, pointer
from confusion_tools.runtime.limits import MAX_NESTING
from confusion_tools.runtime.parsing import too_deep

# Dates and dataclasses are refused, not turned into text or objects that the caller never wrote.
_OPTIONS = orjson.OPT_PASSTHROUGH_DATETIME | orjson.OPT_PASSTHROUGH_DATACLASS
# Not orjson's own NumPy support, which writes a float32 with fewer digits than its value has.
_FROM_NUMPY = methodcaller("tolist")


def to_json_text(value: object) -> bytes:
    try:
        text = orjson.dumps(value, _FROM_NUMPY, _OPTIONS)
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
        if not abs(value) <= float_info.max:
            found = value if isinstance(value, float) else "an integer too large for a double"
            raise ToolError("invalid_input", f"Found {found}; a number must be finite.", pointer(steps))
        return float(value)
    if not isinstance(value, str):
        with suppress(orjson.JSONEncodeError):  # the quick way takes an Enum or a UUID, so this one must
            return orjson.Fragment(orjson.dumps(value, option=_OPTIONS))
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
