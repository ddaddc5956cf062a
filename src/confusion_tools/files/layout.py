"""Finds the separator and the header of delimited text, from its first records.

DuckDB's own sniffer is not used: it takes a damaged last line for the header, and drops what is above.
Here a record is passed over as a title only if the one taken for the header does not look like data.
"""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from confusion_tools.files.names import folded
from confusion_tools.files.spelling import WHITE_SPACE
from confusion_tools.files.text import MAX_ROW_BYTES
from confusion_tools.runtime.ordering import NUMBER_PATTERN

DELIMITERS = ",\t;| "
MAX_COLUMNS = 16_384
_SAMPLED_RECORDS = 200
_ID_NAMES = frozenset({"", "id", "idx", "index", "row", "n", "no", "#"})

# The module's limit is global, so it is only ever raised.
csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_BYTES))


class Record(NamedTuple):
    first_line: int
    last_line: int
    cells: list[str]


class Layout(NamedTuple):
    delimiter: str
    header: Record
    # One for each field of a data row. R writes row names in a first field that the header lacks.
    names: list[str]
    row_names: bool
    # Whether data rows end in a separator that the header lacks.
    trailing_delimiter: bool


def find_layout(lines: list[str], wanted: Collection[str], delimiters: str) -> Layout | None:
    """`wanted` names columns that the header should have. None if there is no record."""
    if hint := re.fullmatch(r'"?sep=(.)"?\s*', lines[0] if lines else ""):  # as Excel reads it
        lines, delimiters = ["\n", *lines[1:]], hint[1] if hint[1] in delimiters else delimiters
    names = set(map(folded, wanted))
    candidates = []
    for delimiter in delimiters:
        records: list[Record] = []
        with suppress(csv.Error):
            records.extend(islice(_records(lines, delimiter), _SAMPLED_RECORDS))
        if records:
            start = _header_index(records, names, delimiter)
            layout = _layout(delimiter, records[start], records[start + 1 :], lines)
            candidates.append((_merit(layout, records[start + 1 :], names), layout))
    return max(candidates, key=lambda candidate: candidate[0])[1] if candidates else None


def _merit(layout: Layout, body: list[Record], wanted: set[str]) -> tuple[int, ...]:
    """The wanted names come first, then a header that is split, then the lines that make whole rows."""
    width = len(layout.names) + layout.trailing_delimiter
    whole = [row for row in body if len(row.cells) == width]
    whole_lines = sum(row.last_line - row.first_line + 1 for row in whole)
    matches, columns = _matches(layout.header, wanted), len(layout.header.cells)
    if layout.delimiter != " ":
        return matches, columns > 1, whole_lines, columns
    # Spaces split prose too, and prose may hold a wanted name.
    is_even = bool(body) and whole == body
    return matches * (is_even or matches == len(wanted)), False, whole_lines, columns * is_even


def _records(lines: list[str], delimiter: str) -> Iterator[Record]:
    """The records that are not blank."""
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=delimiter != " ")
    last_line = 0
    for cells in reader:
        if "".join(cells).strip(WHITE_SPACE):
            yield Record(last_line + 1, reader.line_num, cells[: MAX_COLUMNS + 1])
        last_line = reader.line_num


def _header_index(records: list[Record], wanted: set[str], delimiter: str) -> int:
    first = next((index for index, record in enumerate(records) if any(record.cells[1:])), 0)
    named = max(range(len(records)), key=lambda index: _matches(records[index], wanted))
    if _matches(records[named], wanted) and (named <= first or not _recurs(records, named)):
        return named
    return 0 if delimiter == " " else first + _count_titles(records[first:])


def _count_titles(records: list[Record]) -> int:
    """For want of names, the header is the first record that is as wide as the table."""
    widths = Counter(len(record.cells) for record in records)
    width = max(widths, key=lambda count: (widths[count], count))
    fullest = max(map(_filled, records))
    # Only where labels recur is it safe to pass over a record that could itself be the header.
    has_labels = _recurs(records, len(records) - 1) or _recurs(records, len(records) // 2)

    def is_remark(record: Record) -> bool:
        return has_labels and (_filled(record) > width or record.cells[0].startswith("# "))

    for index, record in enumerate(records):
        is_full = record.cells[-1].strip() or _filled(record) == fullest  # a sheet pads its titles
        if len(record.cells) >= width and is_full and not is_remark(record):
            has_number = any(re.fullmatch(NUMBER_PATTERN, cell) for cell in record.cells)
            is_better = is_remark(records[0]) or _filled(record) > _filled(records[0])
            return index if is_better and not has_number and not _recurs(records, index) else 0
    return 0


def _layout(delimiter: str, header: Record, body: list[Record], lines: list[str]) -> Layout:
    names = list(header.cells)
    while len(names) > 1 and not names[-1].strip() and all(len(row.cells) < len(names) for row in body[:5]):
        names.pop()  # only the header ends in a separator
    row_names = _has_row_names(delimiter, header, body, lines)
    # The last record may be cut short by the end of the sample.
    trailing = bool(body) and all(
        set(row.cells[len(names) :]) == {""} for row in body[: max(2, len(body) - 1)]
    )
    return Layout(delimiter, header, ["", *names] if row_names else names, row_names, trailing)


def _has_row_names(delimiter: str, header: Record, body: list[Record], lines: list[str]) -> bool:
    """A stray comma in every row also adds a field, so one more field alone is no proof."""
    if not body or any(len(row.cells) != len(header.cells) + 1 for row in body):
        return False
    firsts = [row.cells[0] for row in body]
    if len(set(firsts)) < len(firsts) or not any(row.cells[-1].strip() for row in body):
        return False
    if all(lines[row.first_line - 1].startswith('"') for row in [header, *body]):
        return True
    numbered = firsts == [str(number) for number in range(1, len(body) + 1)]
    return folded(header.cells[0]) not in _ID_NAMES and (numbered or (delimiter in "\t " and len(body) > 2))


def _matches(record: Record, wanted: set[str]) -> int:
    return len(wanted.intersection(map(folded, record.cells))) if wanted else 0


def _filled(record: Record) -> int:
    return sum(bool(cell.strip()) for cell in record.cells)


def _recurs(records: list[Record], index: int) -> bool:
    """Labels repeat down their column. Column names do not."""
    cells = {(column, cell) for column, cell in enumerate(records[index].cells) if cell}
    others = (record for record in records if record.cells != records[index].cells)
    return any(not cells.isdisjoint(enumerate(record.cells)) for record in others)
