"""What the plots of `thresholds` and `confidence` share: two panels of shares, and the marked thresholds."""

from collections.abc import Callable, Sequence

from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from confusion_tools.cli.figures import Json, threshold
from confusion_tools.cli.plots.canvas import GREEN, GREY, ORANGE, Canvas
from confusion_tools.cli.shortening import clip

_MARKS = {"chosen": ("o", ORANGE), "cautious": ("D", GREEN)}
_TITLE_WIDTH = 90
# So that a line along an edge is not half hidden.
_LIMITS = (-0.02, 1.02)


def two_panels(canvas: Canvas, title: str) -> tuple[Axes, Axes]:
    canvas.figure.set_size_inches(10, 5.2)
    canvas.figure.set_layout_engine("constrained", wspace=0.06)
    canvas.figure.suptitle(clip(canvas.legible(title), _TITLE_WIDTH))
    left, right = canvas.figure.subplots(1, 2)
    for axes in (left, right):
        axes.set(xlim=_LIMITS, ylim=_LIMITS)
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.grid(color="#ececec")
        axes.spines[["top", "right"]].set_visible(False)
    return left, right


def add_diagonal(axes: Axes, label: str) -> None:
    axes.plot([0, 1], [0, 1], color=GREY, linestyle=":", linewidth=1, label=label)


def with_picks(result: Json, as_point: Callable[[Json], Json], order: Sequence[str]) -> list[Json]:
    """The curve is thinned, and would pass beside a marked threshold that it had dropped."""
    points = result["curve"] + [as_point(result[name]) for name in _MARKS if result.get(name)]
    return sorted(points, key=lambda point: [point[name] for name in order])


def mark_picks(axes: Axes, result: Json, place: Callable[[Json], tuple[Json, Json]]) -> None:
    """`place` gives a pick's two coordinates, as ratios. Their intervals become bars."""
    for name, (marker, colour) in _MARKS.items():
        if pick := result.get(name):
            x, y = place(pick)
            label = f"{name}: ≥ {threshold(pick['threshold'])}"
            # The first is larger, and shows from under the second where they are the same.
            size = 10 if name == "chosen" else 6
            axes.errorbar(x["value"], y["value"], reach([y]), reach([x]), color=colour, linewidth=1, zorder=3)
            axes.plot(
                x["value"], y["value"], marker, color=colour, ms=size, mec="white", label=label, zorder=4
            )


def reach(ratios: Sequence[Json]) -> list[list[float]]:
    """How far each interval reaches below its value, and above."""
    return [
        [abs(at["interval"][end] - at["value"]) if "interval" in at else 0 for at in ratios] for end in (0, 1)
    ]


def say_undefined(axes: Axes, reason: str) -> None:
    axes.text(0.5, 0.5, f"undefined: {reason}", color=GREY, ha="center", transform=axes.transAxes)
