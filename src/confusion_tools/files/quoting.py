"""How delimited text uses the double quote. It is judged from the whole file: a wrong guess joins rows."""

import re
from enum import Enum, auto
from itertools import islice

from confusion_tools.files.layout import Layout
from confusion_tools.files.text import TextFile

# A field that opens with a quote, and is not one quotation up to the next tab or line end.
_BROKEN_QUOTATION = re.compile(r'"(?<![^\t\n]")(?!(?:[^"\t\n]|"")*+"[\t\n])(?=.*\n)')


class Quoting(Enum):
    # A quote is text like any other, as in much tab-separated text.
    NONE = auto()
    # Inside quotes, one is written "".
    DOUBLED = auto()
    # Inside quotes, one is written \", as by Spark and R's write.table.
    BACKSLASH = auto()


def find_quoting(text: TextFile, layout: Layout, was_refused: bool) -> Quoting:
    """Backslashes make a strict reader refuse the file, so they are looked for only then."""
    if layout.delimiter != "\t" and not was_refused:
        return Quoting.DOUBLED
    if not text.may_hold(b'"'):
        return Quoting.NONE
    if layout.delimiter == "\t" and _has_bare_quotes(text, layout):
        return Quoting.NONE
    escaped = re.compile(rf'\\"[^"\n{re.escape(layout.delimiter)}]')
    if was_refused and any(map(escaped.search, text.blocks(layout.header.last_line))):
        return Quoting.BACKSLASH
    return Quoting.DOUBLED


def with_doubled_quotes(backslashed: str) -> str:
    return "\\\\".join(part.replace('\\"', '""') for part in backslashed.split("\\\\"))


def _has_bare_quotes(text: TextFile, layout: Layout) -> bool:
    """Some quote would fail or join rows, and yet each line that has one is a whole row."""
    if not any(map(_BROKEN_QUOTATION.search, text.blocks(layout.header.last_line))):
        return False
    tabs = len(layout.names) - 1 + layout.trailing_delimiter
    lines = islice(text.lines(), layout.header.last_line, None)
    return all(line.count("\t") == tabs for line in lines if '"' in line)
