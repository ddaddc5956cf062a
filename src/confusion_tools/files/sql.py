"""The only ways in which users' text enters SQL, so that it stays data."""

import glob
from pathlib import Path


def literal(text: str) -> str:
    quoted = "'" + text.replace("'", "''") + "'"
    # A NUL would end the statement.
    return "(" + quoted.replace("\0", "' || chr(0) || '") + ")" if "\0" in text else quoted


def file_literal(file: Path) -> str:
    """DuckDB takes every path for a pattern, and would read `run1.csv` for `run[1].csv`."""
    return literal(glob.escape(str(file)))
