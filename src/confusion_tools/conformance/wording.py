"""Shows values that a server or a pack chose, so that they can neither flood nor drive a terminal."""

import json

from confusion_tools.runtime.errors import clip

_MAX_SHOWN_LENGTH = 160


def shown(value: object) -> str:
    """Short JSON text. Unlike `quote`, it can show what no reply should hold, such as NaN."""
    return clip(json.dumps(value, ensure_ascii=False), _MAX_SHOWN_LENGTH)


def excerpt(line: bytes) -> str:
    start = line[: 4 * _MAX_SHOWN_LENGTH].decode(errors="backslashreplace")
    return clip(start.removesuffix("\n"), _MAX_SHOWN_LENGTH)


def escaped(text: str) -> str:
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)
