"""Finds a column or a sheet by name: exactly, or else ignoring case and outer spaces."""

import unicodedata
from collections.abc import Sequence

from confusion_tools.files.spelling import WHITE_SPACE


def folded(name: str) -> str:
    return unicodedata.normalize("NFC", name.strip(WHITE_SPACE)).casefold()


def positions_of(name: str, names: Sequence[str]) -> list[int]:
    exact = [index for index, other in enumerate(names) if other == name]
    return exact or [index for index, other in enumerate(names) if folded(other) == folded(name)]
