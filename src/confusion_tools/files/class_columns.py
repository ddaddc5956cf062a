"""One probability column for each class, read as one column: that of whichever class was predicted.

`{predicted}` in a column's name stands for the class, as in `p_{predicted}`.
"""

import re
from collections.abc import Mapping

from confusion_tools.files.source import NUMBER_CELL
from confusion_tools.files.spelling import cleaned
from confusion_tools.files.sql import literal
from confusion_tools.files.table import Column, Table

PLACEHOLDER = "{predicted}"


def select(table: Table, columns: Mapping[str, Column], skip_blank_rows: bool = True) -> str:
    """As `Table.select`, but a confidence may name a column for each class."""
    options = _options(table, columns.get(NUMBER_CELL))
    if not options:
        return table.select(columns, skip_blank_rows)
    aliases = {f"option{index}": column for index, column in enumerate(options.values())}
    others = {alias: column for alias, column in columns.items() if alias != NUMBER_CELL}
    labels = ", ".join(f"lower({cleaned(literal(label))})" for label in options)
    chosen = f"[{', '.join(aliases)}][list_position([{labels}], lower({cleaned('predicted')}))]"
    rows = table.select(others | aliases, skip_blank_rows)
    return f"(SELECT {', '.join(others)}, {chosen} AS {NUMBER_CELL} FROM {rows})"


def _options(table: Table, column: Column | None) -> dict[str, Column]:
    """The columns whose names fit, by the class that each would be for."""
    if column is None or column.pointer != "/confidence" or PLACEHOLDER not in column.name:
        return {}
    before, _, after = map(re.escape, column.name.partition(PLACEHOLDER))
    matches = (re.fullmatch(f"(?is){before}(.+){after}", name.strip()) for name in table.first.columns)
    return {match[1]: Column(match.string, column.pointer) for match in matches if match}
