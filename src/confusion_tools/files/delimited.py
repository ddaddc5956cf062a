"""CSV and its kin. The layout is found in Python; DuckDB reads the rows, strictly and as text."""

import csv
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice

from confusion_tools.files.engine import Session
from confusion_tools.files.layout import DELIMITERS, MAX_COLUMNS, Layout, find_layout
from confusion_tools.files.quoting import Quoting, find_quoting, with_doubled_quotes
from confusion_tools.files.roots import UserFile
from confusion_tools.files.source import Opening, Source
from confusion_tools.files.spelling import WHITE_SPACE, is_blank
from confusion_tools.files.sql import file_literal, literal
from confusion_tools.files.text import MAX_ROW_BYTES, TextFile
from confusion_tools.runtime.errors import ToolError, quote

_SAMPLED_LINES = 400
_SAMPLED_CHARACTERS = 1 << 20
_TAIL_BYTES = 1 << 14
_TOTAL = re.compile(r"(grand )?(totals?|sum):?", re.IGNORECASE)
_FIGURE = re.compile(r"[-+]?[\d.,]+%?")


class DelimitedFile(Source):
    _delimiters = DELIMITERS

    def __init__(self, session: Session, file: UserFile, opening: Opening) -> None:
        self.file = file
        self._text = text = TextFile(session, file, opening.encoding, opening.thorough)
        self._layout = layout = self._find_layout(opening)
        self.columns = layout.names
        self._quoting = find_quoting(text, layout, opening.thorough)
        self._parallel = not opening.one_thread
        if opening.one_thread:  # DuckDB then overlooks a quote that is never closed
            self.diagnose()
        self.read_as = {
            "format": "csv",
            "encoding": text.encoding,
            "delimiter": layout.delimiter,
            "headerLine": layout.header.first_line,
        } | ({"rowNames": True} if layout.row_names else {})

        # DuckDB loses rows in silence when what it is told to skip holds a line break or an odd quote.
        plain_header = layout.header.last_line == 1 and not any(
            layout.delimiter in cell or '"' in cell for cell in layout.header.cells
        )
        self.can_be_tidier = not opening.thorough
        self._in_place = text.is_plain_utf8 and plain_header and not opening.thorough
        if self._in_place:
            self._location = file.location
        else:
            self._location = text.copy(layout.header.last_line, self._tidied if opening.thorough else str)

    def select(self, aliases: Mapping[str, int], skip_blank_rows: bool) -> str:
        every = [f"c{position}" for position in range(len(self.columns))]
        quote_mark = literal("" if self._quoting is Quoting.NONE else '"')
        # Row names are filled in even where the row is not.
        cells = every[self._layout.row_names :]
        blank = f"if({is_blank(cells[0])}, {is_blank(f'concat({_listed(cells)})')}, false)"
        # DuckDB overlooks extra fields that are null, and a stray separator can leave just such a one.
        null = literal("" if self._layout.trailing_delimiter else "\n")
        return f"""SELECT {_listed(f"c{position} AS {alias}" for alias, position in aliases.items())}
            FROM read_csv({file_literal(self._location)}, auto_detect = false, header = {self._in_place},
                columns = {{{_listed(f"{name}: 'VARCHAR'" for name in every)}}}, nullstr = {null},
                delim = {literal(self._layout.delimiter)}, quote = {quote_mark}, escape = {quote_mark},
                strict_mode = true, parallel = {self._parallel}, compression = 'none',
                hive_partitioning = false, max_line_size = {MAX_ROW_BYTES}, buffer_size = {2 * MAX_ROW_BYTES})
            WHERE NOT {blank if skip_blank_rows else "false"}"""

    def totals(self) -> list[str]:
        with self._location.open("rb") as rows:
            rows.seek(max(0, self._location.stat().st_size - _TAIL_BYTES))
            tail = rows.read().decode(errors="replace")
        last_line = tail.rstrip(WHITE_SPACE + self._layout.delimiter).splitlines()[-1:]
        cells = [
            cell.strip() for row in csv.reader(last_line, delimiter=self._layout.delimiter) for cell in row
        ]
        words = [cell for cell in cells if cell and not _FIGURE.fullmatch(cell)]
        is_total = words and all(map(_TOTAL.fullmatch, words)) and any(map(_FIGURE.fullmatch, cells))
        return cells if is_total else []

    def diagnose(self) -> None:
        width, line = len(self.columns), self._layout.header.last_line
        header_lines = line
        lines = islice(self._text.lines(), header_lines, None)
        reader = csv.reader(
            map(with_doubled_quotes, lines) if self._quoting is Quoting.BACKSLASH else lines,
            delimiter=self._layout.delimiter,
            skipinitialspace=self._layout.delimiter != " ",
            quoting=csv.QUOTE_NONE if self._quoting is Quoting.NONE else csv.QUOTE_MINIMAL,
            strict=True,
        )
        try:
            for cells in reader:
                extra = cells[width:]
                misfit = len(cells) < width or (any(extra) if self._layout.trailing_delimiter else extra)
                if misfit and "".join(cells).strip(WHITE_SPACE):
                    raise self._wrong_width(line + 1, cells)
                line = header_lines + reader.line_num
        except csv.Error as error:
            if "limit" in str(error):
                raise self._text.row_too_long(line + 1) from None
            raise self.file.fault(
                f"the row at line {line + 1} has a quoted field that is never closed, or has text after its "
                'closing quote. The file may be cut short. A " inside a quoted field is written "".'
            ) from None

    def _first_lines(self) -> Iterator[str]:
        characters = 0
        for number, line in enumerate(islice(self._text.lines(), _SAMPLED_LINES)):
            yield line
            characters += len(line)
            if characters > _SAMPLED_CHARACTERS and number > 1:
                break

    def _find_layout(self, opening: Opening) -> Layout:
        lines = list(self._first_lines())
        layout = find_layout(lines, opening.wanted, self._delimiters)
        if layout is None:
            raise self.file.fault(f"it has no header: its first {len(lines)} lines are blank.")
        if lines[layout.header.first_line - 1].lstrip().startswith(('{"', '[{"')):
            raise self.file.fault("it holds JSON, which its name does not say. Rename it to .jsonl or .json.")
        if len(layout.names) > MAX_COLUMNS:
            message = f"The file has more than {MAX_COLUMNS:,} columns. Save only those that are needed."
            raise ToolError("limit_exceeded", message, self.file.pointer)
        return layout

    def _tidied(self, lines: str) -> str:
        """Empties the lines that have only separators, spaces and empty quotes."""
        blank_line = rf'\n(?:[{re.escape(self._layout.delimiter)} \t\x1a]|"")++(?=\n|\Z)'
        lines = re.sub(blank_line, "\n", "\n" + lines)[1:]
        return with_doubled_quotes(lines) if self._quoting is Quoting.BACKSLASH else lines

    def _wrong_width(self, line: int, cells: list[str]) -> ToolError:
        delimiter = quote(self._layout.delimiter)
        if len(cells) > len(self.columns):
            advice = f"A field that holds {delimiter} must be in double quotes."
        else:
            advice = "The row may be cut short, or be a note or a total that should be removed."
        return self.file.fault(
            f"line {line} has {len(cells)} field{'s' * (len(cells) > 1)}, but the header on line "
            f"{self._layout.header.first_line} has {len(self.columns)}. It starts "
            f"{quote(self._layout.delimiter.join(cells))}. {advice}"
        )


def _listed(expressions: Iterable[str]) -> str:
    return ", ".join(expressions)
