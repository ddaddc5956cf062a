"""Runs a reader: opens its tables, and turns DuckDB's refusal of a file into a result or a clear error.

A file is first read as it is, which is fastest and nearly always works. If DuckDB refuses it, a tidied
copy is read. If that is refused too, the file is searched for the line at fault. If there is none, the
threads lost their place among quoted line breaks, and one thread reads it. No row is ever skipped.
"""

import re
import time
from collections.abc import Callable, Collection
from functools import partial, wraps
from itertools import chain
from typing import Any

import duckdb

from confusion_tools.files.delimited import DelimitedFile
from confusion_tools.files.engine import CrowdedOut, Session, open_session
from confusion_tools.files.parquet import ParquetFile
from confusion_tools.files.records import RecordFile
from confusion_tools.files.roots import UserFile, find_files
from confusion_tools.files.source import Opening, Source
from confusion_tools.files.table import Table
from confusion_tools.runtime.access import FileAccess
from confusion_tools.runtime.errors import ToolError

Json = dict[str, Any]

_PATH_FIELDS = ("path", "actualPath", "baselinePath")
# These are faults in our SQL. Anything else that DuckDB raises comes from what is in a file.
_OUR_FAULTS = (duckdb.ParserException, duckdb.BinderException, duckdb.CatalogException)
_NOT_OF_THE_FILE = (*_OUR_FAULTS, duckdb.InterruptException, duckdb.OutOfMemoryException)


class Reading:
    """One attempt at one call."""

    def __init__(
        self, session: Session, request: Json, files: dict[str, list[UserFile]], opening: Opening
    ) -> None:
        self.session = session
        self.request = request
        self.opened: list[Source] = []
        self._files = files
        self._opening = opening

    def table(self, field: str, wanted: Collection[str] = ()) -> Table:
        """The table that an input names. `wanted` helps to find its header."""
        opening = self._opening._replace(wanted=wanted)
        sources = []
        for file in self._files[field]:
            sources.append(_source_type(file)(self.session, file, opening))
            self.opened.append(sources[-1])
            sources[-1].find_columns()
        return Table(sources)


def reader(read: Callable[[Reading], Json]) -> Callable[[Json, FileAccess], Json]:
    @wraps(read)
    def run(request: Json, access: FileAccess) -> Json:
        deadline = time.monotonic() + access.time_limit
        files = {
            field: find_files(request[field], f"/{field}", access)
            for field in _PATH_FIELDS
            if field in request
        }
        opening = Opening((), request.get("encoding"), request.get("sheet"), thorough=False, one_thread=False)
        alone = False
        while True:
            try:
                with open_session(access, deadline, alone) as session:
                    reading = Reading(session, request, files, opening)
                    try:
                        return session.watch(partial(read, reading))
                    except _NOT_OF_THE_FILE:
                        raise
                    except (duckdb.Error, UnicodeError) as error:
                        opening = _next_opening(opening, reading.opened, error)
            except CrowdedOut:
                alone = True
            finally:
                for file in chain.from_iterable(files.values()):
                    file.check_unchanged()

    return run


def _next_opening(opening: Opening, sources: list[Source], error: Exception) -> Opening:
    """Raises `bad_file` if no way is left to try."""
    if any(source.can_be_tidier for source in sources):
        return opening._replace(thorough=True)
    if any(isinstance(source, DelimitedFile) for source in sources) and not opening.one_thread:
        return opening._replace(one_thread=True)
    raise _diagnosis(sources, error) from None


def _source_type(file: UserFile) -> Callable[[Session, UserFile, Opening], Source]:
    if file.format == "xlsx":
        from confusion_tools.files.workbook import WorkbookSheet

        return WorkbookSheet
    return DelimitedFile if file.format == "csv" else ParquetFile if file.format == "parquet" else RecordFile


def _diagnosis(sources: list[Source], error: Exception) -> ToolError:
    for source in sources:
        source.diagnose()
    # DuckDB's first line, without the private copy's path or advice on its own options.
    cause = re.sub(r'^.*?Error: | in file "[^"]*"|\. Try .*', "", str(error).partition("\n")[0])
    for source in sources:
        if len(sources) == 1 or str(source.file.location) in str(error):
            return source.file.fault(f"it is damaged: {cause}")
    return ToolError("bad_file", f"One of the files is damaged: {cause}", "/path")
