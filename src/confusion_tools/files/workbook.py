"""An .xlsx sheet, read as the CSV that it is exported to.

The export runs in a child process with capped memory. A workbook of a few kilobytes can claim millions
of cells, and the library would abort the whole server trying to hold them.
"""

import re
import subprocess
import sys
from pathlib import Path
from typing import Any

import orjson

from confusion_tools.files.delimited import DelimitedFile
from confusion_tools.files.engine import Session
from confusion_tools.files.roots import UserFile
from confusion_tools.files.source import Opening
from confusion_tools.runtime.errors import ToolError, choices, listing, quote

MAX_EXPORT_MEMORY = 768 << 20
_EXPORTER = Path(__file__).with_name("workbook_export.py")


class WorkbookSheet(DelimitedFile):
    _delimiters = ","

    def __init__(self, session: Session, file: UserFile, opening: Opening) -> None:
        target = session.scratch_file()
        outcome = _export(session, file, opening.sheet, target)
        # `sheet` is one input for all the files of a call, so a joined workbook need not have it.
        if "sheet" not in outcome and opening.sheet is not None and file.pointer != "/path":
            outcome = _export(session, file, None, target)
        if "sheet" not in outcome:
            raise _no_sheet(file, opening.sheet, outcome["filled"])
        exported = file._replace(location=target, size=target.stat().st_size)
        super().__init__(session, exported, opening._replace(encoding="utf-8"))
        self.read_as = {"format": "xlsx", "sheet": outcome["sheet"], "headerLine": self.read_as["headerLine"]}


def _export(session: Session, file: UserFile, sheet: str | None, target: Path) -> dict[str, Any]:
    job = {"workbook": str(file.location), "sheet": sheet, "target": str(target), "memory": MAX_EXPORT_MEMORY}
    command = [sys.executable, "-P", str(_EXPORTER), orjson.dumps(job).decode()]
    with subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as child:
        try:
            while True:
                try:
                    answer, complaint = child.communicate(timeout=0.05)
                    break
                except subprocess.TimeoutExpired:
                    session.check()
        finally:
            child.kill()
    if re.search(rb"(?i)memory|cell limit", complaint) or child.returncode < 0:
        raise ToolError(
            "limit_exceeded",
            f"The sheet needs more than {MAX_EXPORT_MEMORY >> 20} MiB once unpacked. Save it as CSV, or "
            "clear any stray cell far from the table.",
            file.pointer,
        )
    if child.returncode:
        cause = complaint.decode(errors="replace").strip().rpartition("\n")[2]
        raise file.fault(f"it is not an .xlsx workbook that can be read: {cause}")
    outcome: dict[str, Any] = orjson.loads(answer)
    return outcome


def _no_sheet(file: UserFile, sheet: str | None, filled: list[str]) -> ToolError:
    if not filled:
        return file.fault("every sheet is empty.")
    if sheet is None:
        message = f"The workbook has several filled sheets: {listing(filled)}. Name one in sheet."
    else:
        message = f"No filled sheet is named {quote(sheet)}. {choices(sheet, filled, 'filled sheets')}"
    return ToolError("invalid_input", message, "/sheet")
