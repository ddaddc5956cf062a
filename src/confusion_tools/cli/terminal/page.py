"""Lays out paragraphs and tables on stdout. Whatever it is given stays text: no markup, no escape codes.

A label may be shortened, but never a number: a table that is too wide goes on in bands below. rich's own
tables would cut the numbers, and take seconds over 10,000 rows.
"""

import os
import shutil
import sys
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from rich.cells import cell_len
from rich.console import Console
from rich.segment import Segment, Segments
from rich.style import Style
from rich.text import Text

from confusion_tools.cli.escapes import escaped, visible
from confusion_tools.cli.figures import UNDEFINED, Json, ratio_interval, ratio_value
from confusion_tools.cli.shortening import shorten

_PROSE_WIDTH = 80
_MIN_WIDTH = 40
_MIN_LABEL_WIDTH = 16
_MIN_REMARK_WIDTH = 24
_GAP = 2
_STAND_INS = {"…": "~", "·": ".", "│": "|", "≥": ">="}

# Text and its style.
Span = tuple[str, str]


class Column(NamedTuple):
    heading: str
    cells: Sequence[str]
    styles: Sequence[str] = ()
    # Has a rule on its left.
    apart: bool = False


def ratio_column(heading: str, ratios: Sequence[Json]) -> Column:
    """The values line up, and so do the intervals."""
    intervals = [interval and f" {interval}" for interval in map(ratio_interval, ratios)]
    width = max(map(len, intervals), default=0)
    cells = [
        UNDEFINED if ratio["value"] is None else ratio_value(ratio) + ends.ljust(width)
        for ratio, ends in zip(ratios, intervals, strict=True)
    ]
    return Column(heading, cells)


class Page:
    def __init__(self, title: str) -> None:
        self.width = max(shutil.get_terminal_size().columns, _MIN_WIDTH)
        # With NO_COLOR, rich would still send the codes for bold and dim.
        self._console = Console(color_system=None if os.environ.get("NO_COLOR") else "auto")
        self._encoding = self._console.encoding
        self._lines: list[list[Span]] = []
        self.say(title, "bold")

    @property
    def is_coloured(self) -> bool:
        return self._console.color_system is not None

    def print(self) -> None:
        segments = []
        for line in self._lines:
            while line and not line[-1][0].strip():
                line.pop()
            for index, (text, style) in enumerate(line, 1):
                shown = self._encodable(text.rstrip() if index == len(line) else text)
                segments.append(Segment(shown, Style.parse(style) if style else None))
            segments.append(Segment.line())
        # Captured, since rich would end the process on a closed pipe.
        with self._console.capture() as captured:
            self._console.print(Segments(segments), crop=False)
        sys.stdout.write(captured.get())

    def section(self, heading: str = "") -> None:
        self._lines.append([])
        if heading:
            self.say(heading, "bold")

    def say(self, text: str, style: str = "") -> None:
        self._lines += [[(line, style)] for line in self._wrapped(text, min(self.width, _PROSE_WIDTH))]

    def note(self, text: str) -> None:
        self.say(text, "dim")

    def command(self, words: Sequence[str]) -> None:
        """Broken only between `words`, so that it can be pasted."""
        line = " "
        for word in map(self._safe, words):
            if line.strip() and cell_len(f"{line} {word} \\") > self.width:
                self._lines.append([(f"{line} \\", "")])
                line = "   "
            line += f" {word}"
        self._lines.append([(line, "")])

    def facts(self, rows: Sequence[tuple[str, str, str]]) -> None:
        """Each is a name, a figure and a remark."""
        names, figures, remarks = zip(*rows, strict=True)
        width = max(map(len, figures))
        aligned = Column("", [figure.ljust(width) for figure in figures])
        self.table([Column("", names)], [aligned], remarks=Column("", remarks))

    def fits(self, labels: Column, figures: Sequence[Column], gap: int) -> bool:
        """Whether a table would need only one band."""
        return min(self._width(labels), _MIN_LABEL_WIDTH) + self._total_width(figures, gap) <= self.width

    def table(
        self,
        labels: Sequence[Column],
        figures: Sequence[Column],
        *,
        remarks: Column | None = None,
        among: Sequence[str] = (),
        banner: str = "",
        gap: int = _GAP,
    ) -> None:
        """`labels` may be shortened, to differ from those `among`. `banner` stands over the figures."""
        room = self.width - (_GAP + _MIN_REMARK_WIDTH if remarks else 0)
        left = self._label_rows(labels, room - self._total_width(figures, gap), among)
        indent = cell_len(left[0])
        has_headings = any(column.heading for column in figures)
        for band_index, band in enumerate(self._bands(figures, self.width - indent, gap)):
            if band_index:
                self.section()
            if banner:
                self._lines.append(
                    [(" " * min(indent + gap, self.width - len(banner)), ""), (banner, "italic")]
                )
            rows = [[(label, "" if index else "italic")] for index, label in enumerate(left)]
            for column in band:
                for row, spans in zip(rows, self._figure_rows(column, gap), strict=True):
                    row += spans
            start = indent + self._total_width(band, gap)
            notes = [remarks.heading, *remarks.cells] if remarks and band[-1] is figures[-1] else []
            for index, row in enumerate(rows):
                if index or has_headings:
                    self._add_row(row, start, notes[index] if notes else "", "dim" if index else "italic")

    def _add_row(self, row: list[Span], start: int, remark: str, style: str) -> None:
        """The row ends at `start`. Its remark wraps beside it, or below if there is no room."""
        if remark.strip() and start + _GAP + max(map(cell_len, remark.split())) > self.width:
            self._lines.append(row)
            row, start = [], 0
        for line in self._wrapped(remark, self.width - start - _GAP) if remark else [""]:
            self._lines.append([*row, (" " * _GAP + line, style)])
            row = [(" " * start, "")]

    def _label_rows(self, columns: Sequence[Column], room: int, among: Sequence[str]) -> list[str]:
        """The headings, then each row's labels. The columns share the room, and a narrow one leaves more."""
        room -= _GAP * (len(columns) - 1)
        padded: dict[int, list[str]] = {}
        for index, column in sorted(enumerate(columns), key=lambda entry: self._width(entry[1])):
            limit = max(room // (len(columns) - len(padded)), _MIN_LABEL_WIDTH)
            labels = shorten([*map(self._safe, column.cells)], limit, map(self._safe, among))
            texts = [column.heading, *labels]
            width = max(map(cell_len, texts))
            padded[index] = [text + " " * (width - cell_len(text)) for text in texts]
            room -= width
        return [(" " * _GAP).join(row) for row in zip(*map(padded.__getitem__, sorted(padded)), strict=True)]

    def _figure_rows(self, column: Column, gap: int) -> Iterator[list[Span]]:
        rule: list[Span] = [(" │", "dim")] if column.apart else []
        width = self._width(column) + gap
        heading = self._safe(column.heading)
        yield [*rule, (" " * (width - cell_len(heading)) + heading, "italic")]
        for cell, style in zip_longest(column.cells, column.styles, fillvalue=""):
            value, bracket, interval = cell.rjust(width).partition("[")
            yield [*rule, (value, style), (bracket + interval, "dim")]

    def _bands(self, figures: Sequence[Column], room: int, gap: int) -> list[list[Column]]:
        bands: list[list[Column]] = [[]]
        for column in figures:
            if bands[-1] and self._total_width([*bands[-1], column], gap) > room:
                bands.append([])
            bands[-1].append(column)
        return bands

    def _total_width(self, figures: Sequence[Column], gap: int) -> int:
        return sum(self._width(column) + gap + len(" │") * column.apart for column in figures)

    def _width(self, column: Column) -> int:
        return max(map(cell_len, [self._safe(column.heading), *column.cells]))

    def _wrapped(self, text: str, width: int) -> list[str]:
        return [line.plain for line in Text(self._safe(text)).wrap(self._console, width)]

    def _safe(self, text: str) -> str:
        return self._encodable(visible(text))

    def _encodable(self, text: str) -> str:
        if text.isascii() or self._encoding == "utf-8":
            return text
        return "".join(
            sign if sign.encode(self._encoding, "ignore") else _STAND_INS.get(sign) or escaped(sign)
            for sign in text
        )
