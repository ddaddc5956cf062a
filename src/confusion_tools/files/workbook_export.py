"""A script: writes one sheet as CSV, and prints {"sheet": NAME}, or {"filled": NAMES} if it cannot choose.

It imports nothing of the package, so that it starts quickly.
"""

import csv
import json
import sys
from pathlib import Path

from python_calamine import CalamineWorkbook, CellError


def export(workbook: str, sheet: str | None, target: str, memory: int) -> dict[str, object]:
    if sys.platform == "linux":  # elsewhere the cap is missing or not enforced
        import resource

        _, ceiling = resource.getrlimit(resource.RLIMIT_AS)
        cap = memory if ceiling == resource.RLIM_INFINITY else min(memory, ceiling)
        resource.setrlimit(resource.RLIMIT_AS, (cap, ceiling))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with Path(workbook).open("rb") as source:
        book = CalamineWorkbook.from_filelike(source)
    names = book.sheet_names
    if sheet is not None:
        wanted = sheet.strip().casefold()
        names = [name for name in names if name.strip().casefold() == wanted]
    filled = [
        cells for name in names if (cells := book.get_sheet_by_name(name, load_merged_cells=False)).height
    ]
    if len(filled) != 1:
        return {"filled": [name for name in book.sheet_names if book.get_sheet_by_name(name).height]}
    with Path(target).open("w", encoding="utf-8", newline="") as copy:
        rows = filled[0].iter_rows(preserve_errors=True)
        csv.writer(copy, lineterminator="\n", quoting=csv.QUOTE_ALL).writerows(
            map(_text, row) for row in rows
        )
    return {"sheet": filled[0].name}


def _text(cell: object) -> object:
    if type(cell) is str:
        return cell
    if isinstance(cell, bool):
        return json.dumps(cell)
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e16:  # Excel has no integers
        return int(cell)
    return cell.value if isinstance(cell, CellError) else cell


if __name__ == "__main__":
    print(json.dumps(export(**json.loads(sys.argv[1]))))
