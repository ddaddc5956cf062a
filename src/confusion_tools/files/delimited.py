"""CSV and its kin. The layout is found in Python; DuckDB reads the rows, strictly and as text."""

import csv
from collections.abc import Iterator, Mapping
from itertools import islice

from confusion_tools.files.engine import Session
from confusion_tools.files.layout import Layout, find_layout
from confusion_tools.files.roots import UserFile
from confusion_tools.files.source import Opening, Source
from confusion_tools.files.spelling import WHITE_SPACE, is_blank
from confusion_tools.files.sql import file_literal, literal
from confusion_tools.files.text import MAX_ROW_BYTES, TextFile
from confusion_tools.runtime.errors import ToolError, quote

MAX_COLUMNS = 16_384
_SAMPLED_LINES = 400
_SAMPLED_CHARACTERS = 1 << 20


class DelimitedFile(Source):
    def __init__(self, session: Session, file: UserFile, opening: Opening) -> None:
        self.file = file
        self._text = text = TextFile(session, file, opening.encoding, opening.thorough)
        lines = list(self._first_lines())
        self._layout = layout = self._find_layout(lines, opening)
        self.columns = layout.names
        self._quoted = layout.delimiter != "\t" or not self._has_bare_quotes(opening.thorough)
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
        self._location = (
            file.location if self._in_place else text.copy(layout.header.last_line, layout.delimiter)
        )

    def select(self, aliases: Mapping[str, int], skip_blank_rows: bool) -> str:
        every = [f"c{position}" for position in range(len(self.columns))]
        quote_mark = literal('"' if self._quoted else "")
        # Row names are filled in even where the row is not.
        blank = " AND ".join(map(is_blank, every[self._layout.row_names :])) if skip_blank_rows else "false"
        return f"""SELECT {", ".join(f"c{position} AS {alias}" for alias, position in aliases.items())}
            FROM read_csv({file_literal(self._location)}, auto_detect = false, header = {self._in_place},
                columns = {{{", ".join(f"{name}: 'VARCHAR'" for name in every)}}},
                delim = {literal(self._layout.delimiter)}, quote = {quote_mark}, escape = {quote_mark},
                strict_mode = true, compression = 'none', hive_partitioning = false,
                max_line_size = {MAX_ROW_BYTES}, buffer_size = {2 * MAX_ROW_BYTES})
            WHERE NOT ({blank})"""

    def diagnose(self) -> None:
        width, line = len(self.columns), self._layout.header.last_line
        header_lines = line
        reader = csv.reader(
            islice(self._text.lines(), header_lines, None),
            delimiter=self._layout.delimiter,
            skipinitialspace=self._layout.delimiter != " ",
            quoting=csv.QUOTE_MINIMAL if self._quoted else csv.QUOTE_NONE,
            strict=True,
        )
        try:
            for cells in reader:
                misfit = len(cells) < width or (len(cells) > width and any(cells[width:]))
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

    def _find_layout(self, lines: list[str], opening: Opening) -> Layout:
        layout = find_layout(lines, opening.wanted)
        if layout is None:
            raise self.file.fault(f"it has no header: its first {len(lines)} lines are blank.")
        if lines[layout.header.first_line - 1].lstrip().startswith(('{"', '[{"')):
            raise self.file.fault("it holds JSON, which its name does not say. Rename it to .jsonl or .json.")
        if len(layout.names) > MAX_COLUMNS:
            message = f"The file has {len(layout.names):,} columns; the limit is {MAX_COLUMNS:,}."
            raise ToolError("limit_exceeded", message, self.file.pointer)
        return layout

    def _has_bare_quotes(self, thorough: bool) -> bool:
        """Much tab-separated text is written without quoting, so a field may begin with a " of its own.

        Then every line is a whole row, and reading with quotes would fail or join rows.
        """
        width, suspect = len(self.columns), False
        lines = self._text.lines() if thorough else self._first_lines()
        for line in islice(lines, self._layout.header.last_line, None):
            if '"' in line:
                cells = line.rstrip("\n").split("\t")
                if len(cells) != width:
                    return False
                suspect = suspect or (any(map(_is_broken_quotation, cells)) and line.endswith("\n"))
        return suspect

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


def _is_broken_quotation(cell: str) -> bool:
    return cell.startswith('"') and not (
        len(cell) > 1 and cell.endswith('"') and '"' not in cell[1:-1].replace('""', "")
    )
