"""The heat map of a table or its rates. Zero is white, undefined is hatched, and rejections stand apart."""

from pathlib import Path

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import ListedColormap, PowerNorm
from matplotlib.patches import Patch, Rectangle
from matplotlib.ticker import FuncFormatter, MaxNLocator
from numpy.typing import NDArray
from rich.cells import cell_len

from confusion_tools.cli.figures import Json, amount, class_count, number, percent, ratio, target, unit
from confusion_tools.cli.plots.canvas import GREY, open_canvas
from confusion_tools.cli.shortening import clip, shorten

_SCALES = {
    "row": "share of the row",
    "column": "share of the column",
    "joint": "share of the table",
}
_LABEL_WIDTH = 28
_TITLE_WIDTH = 60
# Past this many columns, the numbers in cells would be too small to read.
_MAX_WRITTEN_COLUMNS = 30
_REJECT_GAP = 0.4
# In inches.
_SMALLEST_SIDE, _SMALLEST_CELL, _CHARACTER = 3.2, 0.13, 0.075


def draw(report: Json, given: Json, destination: str) -> None:
    labels, rates_of, height = report["labels"], report.get("ratesOf"), class_count(report)
    rows = (report["rates"] if rates_of else report["matrix"])[:height]
    values = np.array([[np.nan if cell is None else float(number(cell)) for cell in row] for row in rows])
    texts = []
    if len(labels) <= _MAX_WRITTEN_COLUMNS:
        write = percent if rates_of else amount
        texts = [["" if cell is None else write(cell) if cell else "0" for cell in row] for row in rows]
    cell = _cell_inches(height, texts)
    # The left edge of each column, in cells.
    lefts = np.arange(len(labels), dtype=float)
    if "rejectLabel" in report:
        lefts[-1] += max(_REJECT_GAP, 0.15 / cell)
    name = Path(given["path"]).name

    with open_canvas(destination, [*labels, name]) as canvas:
        # The axes fill the figure, so a cell's size is exact. Saving grows the figure around the labels.
        canvas.figure.set_size_inches((lefts[-1] + 1) * cell, height * cell)
        axes = canvas.figure.add_axes((0, 0, 1, 1), xlim=(0, lefts[-1] + 1), ylim=(height, 0))
        largest = 1.0 if rates_of in ("row", "column") else float(np.nan_to_num(values).max()) or 1.0
        # By the square root, or the diagonal of a good model would leave every error white.
        colours = ListedColormap(colormaps["Blues"](np.linspace(0.06, 1, 256)))
        scale = ScalarMappable(PowerNorm(0.5, 0, largest), colours)
        _paint(axes, values, lefts, scale, "rejectLabel" in report)
        for row, line in enumerate(texts):
            for left, text, value in zip(lefts, line, values[row], strict=True):
                ink = "white" if value > 0.35 * largest else "black" if value else "#b0b0b0"
                axes.text(left + 0.5, row + 0.5, text, color=ink, size=8.5, ha="center", va="center")
        _name_axes(axes, shorten([*map(canvas.legible, labels)], _LABEL_WIDTH), lefts, height, cell)
        title = clip(canvas.legible(name), _TITLE_WIDTH)
        axes.set_title(f"{title}\naccuracy {ratio(report['accuracy'])}", pad=10)
        _add_key(axes, scale, rates_of, given, bool(np.isnan(values).any()))


def _cell_inches(classes: int, texts: list[list[str]]) -> float:
    longest = max((len(text) for row in texts for text in row), default=0)
    written = max(0.36, (longest + 1.5) * _CHARACTER) if texts else 0
    return max(_SMALLEST_SIDE / max(classes, 3.5), _SMALLEST_CELL, written)


def _paint(
    axes: Axes,
    values: NDArray[np.float64],
    lefts: NDArray[np.float64],
    scale: ScalarMappable,
    has_rejects: bool,
) -> None:
    height, width = values.shape
    answered = width - has_rejects
    for start, end in [(0, answered), (answered, width)][: 1 + has_rejects]:
        block, edges = values[:, start:end], lefts[start] + np.arange(end - start + 1)
        # As one picture: an .svg of 128 × 128 shapes would be slow to open.
        extent = (edges[0], edges[-1], height, 0)
        shown = np.ma.masked_where(~(block > 0), block)
        axes.imshow(scale.to_rgba(shown), aspect="auto", interpolation="none", extent=extent)
        axes.hlines(range(1, height), edges[0], edges[-1], color="#e8e8e8", linewidth=0.4)
        axes.vlines(edges[1:-1], 0, height, color="#e8e8e8", linewidth=0.4)
        axes.add_patch(
            Rectangle((edges[0], 0), end - start, height, fill=False, color=GREY, clip_on=False, zorder=3)
        )
    # Rates are undefined by whole rows or whole columns.
    undefined = np.isnan(values)
    places: list[tuple[tuple[float, float], float, float]] = [
        ((left, 0), 1, height) for left in lefts[undefined.all(axis=0)]
    ]
    if not places:
        for row in np.flatnonzero(undefined.all(axis=1)).tolist():
            places += [((0, row), answered, 1), ((lefts[-1], row), 1, 1)][: 1 + has_rejects]
    for place in places:
        axes.add_patch(_hatched(Rectangle(*place, zorder=2.5)))


def _hatched(patch: Patch) -> Patch:
    patch.set(facecolor="#e4e4e4", edgecolor=GREY, hatch="////", linewidth=0)
    return patch


def _name_axes(axes: Axes, labels: list[str], lefts: NDArray[np.float64], height: int, cell: float) -> None:
    size = min(10, 0.75 * 72 * cell)
    axes.set_yticks(np.arange(height) + 0.5, labels[:height], size=size)
    axes.set_xticks(lefts + 0.5, labels, size=size)
    for tick, label in zip(axes.get_xticklabels(), labels, strict=True):
        # The classes turn together. A longer label after them turns alone.
        if max(map(cell_len, [label, *labels[:height]])) * size / 72 * 0.62 > cell:
            tick.set(rotation=45 if cell > 0.3 else 90, rotation_mode="anchor", ha="right", va="center")
    axes.set_xlabel("Predicted", weight="bold", size=11)
    axes.set_ylabel("Actual", weight="bold", size=11)
    axes.tick_params(length=0, pad=6)
    axes.spines[:].set_visible(False)


def _add_key(
    axes: Axes, scale: ScalarMappable, rates_of: str | None, given: Json, has_undefined: bool
) -> None:
    width, height = (pixels / axes.figure.dpi for pixels in axes.bbox.size)
    left, length = 1 + 0.2 / width, min(1.0, 4 / height)
    bar = axes.figure.colorbar(scale, cax=axes.inset_axes((left, 1 - length, 0.15 / width, length)))
    bar.locator = MaxNLocator(7, steps=[1, 2, 5, 10], integer=not rates_of and "weight" not in given)
    bar.formatter = FuncFormatter(lambda value, _: target(value) if rates_of else amount(value))
    bar.set_label(_SCALES[rates_of] if rates_of else unit(given))
    if has_undefined:
        entry = _hatched(Patch(label="undefined:\nthe total is 0"))
        axes.legend(
            handles=[entry],
            loc="upper left",
            bbox_to_anchor=(left, 1 - length - 0.1 / height),
            borderpad=0,
            borderaxespad=0,
            fontsize=9,
        )
