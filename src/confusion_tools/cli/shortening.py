"""Shortens labels to a width in terminal cells, and keeps the part that tells each from the others."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import takewhile
from operator import eq

from rich.cells import cell_len, set_cell_size

_LAST_WORD = re.compile(r"[^\W_]{0,4}$")


def shorten(labels: Sequence[str], width: int, among: Iterable[str] = ()) -> list[str]:
    """Different labels stay different. `among` are more labels that they must not be taken for."""
    too_long = sorted({label for label in labels if cell_len(label) > width})
    if not too_long:
        return list(labels)
    known = sorted({*labels, *among})
    short = {label: _around(label, _fork(label, known), width) for label in too_long}
    uses = Counter(short.get(label, label) for label in set(labels))
    for serial, label in enumerate([label for label in too_long if uses[short[label]] > 1], 1):
        mark = f" #{serial}"
        short[label] = clip(short[label], width - len(mark)) + mark
    return [short.get(label, label) for label in labels]


def clip(text: str, width: int) -> str:
    return text if cell_len(text) <= width else _head(text, width - 1) + "…"


def _fork(label: str, known: list[str]) -> int:
    """The length of the longest start that it shares with another label: with a neighbour, once sorted."""
    at = bisect_left(known, label)
    neighbours = known[max(at - 1, 0) : at] + known[at + 1 : at + 2]
    return max((sum(takewhile(bool, map(eq, label, other))) for other in neighbours), default=0)


def _around(label: str, fork: int, width: int) -> str:
    if cell_len(label[: fork + 3]) < width:
        return clip(label, width)
    head = _head(label, width // 4) + "…"
    room = width - cell_len(head)
    tail = _head(label[::-1], room)[::-1]
    word = _LAST_WORD.search(label, max(fork - 4, 0), fork)
    start = word.start() if word else fork
    return head + (tail if len(label) - len(tail) <= start else clip(label[start:], room))


def _head(text: str, width: int) -> str:
    return set_cell_size(text, width).rstrip()
