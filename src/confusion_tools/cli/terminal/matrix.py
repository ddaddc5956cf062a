"""The confusion table: actual down, predicted across, and each cell shaded by its share of the row."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import product
from string import ascii_uppercase

from confusion_tools.cli.figures import Amount, Json, amount, class_count, number
from confusion_tools.cli.terminal.page import Column, Page

# The shares at which a shade deepens. They are dense near 0, where the errors of a good model are.
_STEPS = (0.02, 0.1, 0.3, 0.6)
# Of the 256 terminal colours. Blue and orange stay apart for the colour-blind.
_SHADES = {
    "correct": (195, 153, 117, 32, 25),
    "wrong": (230, 223, 215, 166, 124),
    "rejected": (255, 252, 249, 243, 239),
}
_FIRST_DARK_SHADE = 3
# A label this short is as good a heading as a key.
_KEY_WIDTH = 3
_SIGNS = {"unknownLabel": "?", "rejectLabel": "-"}


def add_matrix(page: Page, report: Json) -> None:
    labels = report["labels"]
    classes = labels[: class_count(report)]
    rows = report["matrix"][: len(classes)]
    totals = [sum(map(number, row)) for row in rows]

    columns = []
    for index, (label, cells) in enumerate(zip(labels, zip(*rows, strict=True), strict=True)):
        rejected = label == report.get("rejectLabel")
        kinds = [
            "rejected" if rejected else "correct" if row == index else "wrong" for row in range(len(rows))
        ]
        texts = [amount(cell) if cell else "·" for cell in cells]
        columns.append(Column(label, texts, list(map(_shade, kinds, cells, totals)), apart=rejected))

    side = Column("actual", classes)
    sides, signs = [side], {}
    if not page.fits(side, columns, gap=1):
        signs = {report[name]: sign for name, sign in _SIGNS.items() if name in report}
        keys = {}
        if max(map(len, classes)) > _KEY_WIDTH or set(classes) & set(signs.values()):
            keys = dict(zip(classes, _keys(), strict=False))
            sides.insert(0, Column("", list(keys.values())))
        headings = keys | signs
        columns = [
            column._replace(heading=headings.get(column.heading, column.heading)) for column in columns
        ]
    page.table(sides, columns, banner="predicted", gap=2 if page.fits(side, columns, gap=3) else 1)
    if signs:
        page.note("Column " + ", and ".join(f"{sign} is {label}" for label, sign in signs.items()) + ".")
    if page.is_coloured:
        page.note("A deeper shade is a larger share of the row.")


def _shade(kind: str, cell: Amount, total: float) -> str:
    if not cell:
        return "dim"
    depth = bisect_right(_STEPS, number(cell) / total)
    return f"color({231 if depth >= _FIRST_DARK_SHADE else 16}) on color({_SHADES[kind][depth]})"


def _keys() -> Iterator[str]:
    """Letters, as in a spreadsheet: numbers could be taken for counts or for labels."""
    return map("".join, product(["", *ascii_uppercase], ascii_uppercase))
