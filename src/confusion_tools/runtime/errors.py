"""The one error that a call can end in, and the phrases that its messages are made of.

A message says what was found and what is wanted, so that a model can repair the call in one try.
"""

from collections.abc import Collection, Iterable
from itertools import pairwise
from typing import Any, Literal, get_args

import orjson

Code = Literal[
    "invalid_json",
    "invalid_request",
    "unknown_tool",
    "invalid_input",
    "limit_exceeded",
    "unsafe_output",
    "forbidden_path",
    "bad_file",
    "ambiguous_labels",
    "internal_error",
]

MAX_MESSAGE_LENGTH = 500
# Several values must fit in one message and leave room for the advice at its end.
_MAX_QUOTED_LENGTH = 48
_MAX_LISTING_LENGTH = 130
# A suggested name is of use only if it can be copied whole.
_MAX_GUESS_LENGTH = 160
# difflib is quadratic in length and a refusal has to be quick, so it sees only the likeliest names.
_MAX_COMPARED_NAMES = 30


class ToolError(Exception):
    """A refused or failed call. `path` is a JSON Pointer into the input, where a value is to blame."""

    def __init__(
        self, code: Code, message: str, path: str | None = None, span: tuple[int, int] | None = None
    ) -> None:
        if code not in get_args(Code):
            raise ValueError(f"{code!r} is not an error code; use one of {get_args(Code)}")
        if path and not path.startswith("/"):
            raise ValueError(f"{path!r} is not a JSON Pointer")
        self.code = code
        self.message = clip(_writable(message), MAX_MESSAGE_LENGTH)
        self.path = path and _writable(path)
        self.span = span
        super().__init__(code, self.message, self.path, span)

    def __str__(self) -> str:
        return f"{self.code}{f' at {self.path}' if self.path else ''}: {self.message}"

    def to_json(self) -> dict[str, Any]:
        """The `error` member of a reply."""
        error: dict[str, Any] = {"code": self.code}
        if self.path is not None:
            error["path"] = self.path
        error["message"] = self.message
        if self.span:
            error["span"] = {"start": self.span[0], "end": self.span[1]}
        return error


def pointer(steps: Iterable[str | int]) -> str:
    return "".join("/" + str(step).replace("~", "~0").replace("/", "~1") for step in steps)


def clip(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def quote(value: object, length: int = _MAX_QUOTED_LENGTH) -> str:
    """A value as a message shows it: short, and with control characters escaped."""
    if isinstance(value, list):
        return f"a list of {len(value):,}"
    if isinstance(value, dict):
        return "an object"
    if isinstance(value, str):
        value = _writable(clip(value, length))
    return orjson.dumps(value).decode()


def listing(values: Collection[object], length: int = _MAX_LISTING_LENGTH) -> str:
    """As many values as fit, and the number of the others."""
    shown: list[str] = []
    for quoted in map(quote, values):
        if shown and sum(map(len, shown)) + 2 * len(shown) + len(quoted) > length:
            return f"{', '.join(shown)} and {len(values) - len(shown):,} more"
        shown.append(quoted)
    return ", ".join(shown) or "none"


def choices(wrong: str, names: Collection[str], kind: str, length: int = _MAX_LISTING_LENGTH) -> str:
    """The sentences that follow an unknown name: the nearest one, if any is near, and the valid ones."""
    nearest = _nearest(wrong, names)
    guess = "" if nearest is None else f"Did you mean {quote(nearest, _MAX_GUESS_LENGTH)}? "
    return f"{guess}The {kind} are: {listing(names, length)}."


def _nearest(wrong: str, names: Collection[str]) -> str | None:
    from difflib import get_close_matches

    def fold(name: str) -> str:
        return name[:_MAX_GUESS_LENGTH].strip().casefold()

    def unlikeness(name: str) -> float:
        pairs = set(pairwise(f" {name} "))
        return len(pairs ^ wrong_pairs) / len(pairs | wrong_pairs)

    folded = {fold(name): name for name in names}
    wrong_pairs = set(pairwise(f" {fold(wrong)} "))
    matches = get_close_matches(fold(wrong), sorted(folded, key=unlikeness)[:_MAX_COMPARED_NAMES], n=1)
    return folded[matches[0]] if matches else None


def _writable(text: str) -> str:
    """JSON cannot carry a lone surrogate, which a file name or a Python caller may hold."""
    return text.encode(errors="backslashreplace").decode()
