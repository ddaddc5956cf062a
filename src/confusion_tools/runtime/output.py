"""From a handler's result to JSON text that every client reads as it was meant.

Numbers are finite, at most 2^53 − 1 in magnitude, and never -0.0. A larger `int` becomes decimal text.
A larger `float` is refused, since its last digits are not known. NaN must be caught before orjson writes
it as `null`, which would read as "undefined".
"""

import re
from itertools import starmap
from math import hypot
from typing import Any

import orjson

from confusion_tools.runtime.errors import ToolError, pointer
from confusion_tools.runtime.limits import MAX_NESTING, MAX_NODES, MAX_SAFE_INTEGER
from confusion_tools.runtime.parsing import check_size, has_too_many_nodes, too_deep

_MINUS = ord("-")
_NEGATIVE_ZERO = re.compile(rb"-0\.0(?!\d)")
# Half the limit leaves room for the rounding in a norm.
_SURELY_SAFE = MAX_SAFE_INTEGER / 2
# The reply's own object is the first level.
_RESULT_NESTING = MAX_NESTING - 1


def encode_result(result: Any) -> bytes:
    text = _encode_quickly(result) or orjson.dumps(_made_safe(result, ()))
    if len(text) > MAX_NODES:
        _check_reply(b'{"id":0,"result":%b}' % text)
    return text


def _encode_quickly(result: Any) -> bytes | None:
    """None wherever `_made_safe` may have something to change or to refuse."""
    if not _is_plainly_safe(result, _RESULT_NESTING):
        return None
    try:
        text = orjson.dumps(result, option=orjson.OPT_SERIALIZE_NUMPY)
    except orjson.JSONEncodeError:  # a norm takes more kinds of number and of row than orjson does
        return None
    return None if _MINUS in text and _NEGATIVE_ZERO.search(text) else text


def _check_reply(reply: bytes) -> None:
    check_size(reply, "reply")
    if has_too_many_nodes(reply):
        message = f"The reply would hold more than {MAX_NODES:,} values. Ask for less at once."
        raise ToolError("limit_exceeded", message)


def _is_plainly_safe(value: Any, levels_left: int) -> bool:
    """A quick test that may wrongly say no. A Python loop over each cell would cost more than the call."""
    kind = type(value)
    if levels_left < 2:
        return False
    if kind is dict:
        members = value.values()
    elif kind is list:
        members = value
        try:
            # A norm bounds every magnitude, and NaN or infinity spreads to it.
            if value and type(value[0]) is list:
                return sum(starmap(hypot, value)) < _SURELY_SAFE
            if value and type(value[0]) not in (dict, str):
                return hypot(*filter(None, value)) < _SURELY_SAFE
        except (TypeError, ValueError, OverflowError):
            pass
    else:
        is_float_array = kind.__name__ == "ndarray" and value.dtype == float and value.flags.c_contiguous
        return is_float_array and value.ndim == 2 and bool(abs(value).max(initial=0) < _SURELY_SAFE)
    for member in members:
        kind = type(member)
        if kind is float or kind is int:
            if not -MAX_SAFE_INTEGER <= member <= MAX_SAFE_INTEGER:
                return False
        elif not (kind is str or member is None or kind is bool or _is_plainly_safe(member, levels_left - 1)):
            return False
    return True


def _made_safe(value: Any, steps: tuple[str | int, ...]) -> Any:
    if hasattr(value, "tolist"):  # NumPy's arrays and scalars
        value = value.tolist()
    if isinstance(value, float):
        if abs(value) <= MAX_SAFE_INTEGER:
            return value + 0.0  # -0.0 + 0.0 is 0.0
        raise ToolError(
            "unsafe_output",
            f"The result would hold {value!r} at {pointer(steps) or 'its root'}. JSON clients carry only "
            "finite numbers up to 2^53 − 1. Scale the input down, or give whole numbers as integer literals.",
        )
    if isinstance(value, int):
        return value if abs(value) <= MAX_SAFE_INTEGER else str(value)
    if value is None or isinstance(value, str):
        return value
    if len(steps) >= _RESULT_NESTING:
        raise too_deep("reply")
    if isinstance(value, dict):
        return {key: _made_safe(item, (*steps, key)) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_made_safe(item, (*steps, index)) for index, item in enumerate(value)]
    raise TypeError(f"the result holds a {type(value).__name__} at {pointer(steps)}, which is not JSON")
