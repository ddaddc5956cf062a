"""The reliability diagram and the risk-coverage curve."""

from pathlib import Path

from matplotlib.axes import Axes

from confusion_tools.cli.figures import Json, amount, coefficient, target
from confusion_tools.cli.plots.canvas import BLUE, GREY, open_canvas
from confusion_tools.cli.plots.curves import (
    add_diagonal,
    mark_picks,
    reach,
    say_undefined,
    two_panels,
    with_picks,
)

_RATES = ("coverage", "risk")


def draw(result: Json, given: Json, destination: str) -> None:
    title = f'{Path(given["path"]).name}: "{given["confidence"]}" in "{given["predicted"]}"'
    with open_canvas(destination, [title]) as canvas:
        reliability, risk = two_panels(canvas, title)
        reliability.set(
            title=f"Reliability, ECE {coefficient(result['ece'])}",
            xlabel="Mean confidence",
            ylabel="Accuracy",
        )
        risk.set(
            title=f"Risk and coverage, AURC {coefficient(result['aurc'])}",
            xlabel="Coverage: accepted, of all samples",
            ylabel="Risk: wrong, of the accepted",
        )
        if reason := result["ece"].get("reason"):
            say_undefined(reliability, reason)
            say_undefined(risk, reason)
            return
        _draw_reliability(reliability, [entry for entry in result["bins"] if entry["count"]])
        _draw_risk(risk, result, given.get("maxRisk"))


def _draw_reliability(axes: Axes, bins: list[Json]) -> None:
    add_diagonal(axes, "calibrated")
    accuracies = [entry["accuracy"] for entry in bins]
    means, values = [entry["confidence"] for entry in bins], [ratio["value"] for ratio in accuracies]
    label = "a bin, its 95% interval and its size"
    axes.errorbar(means, values, reach(accuracies), fmt="o", color=BLUE, ms=5, elinewidth=1, label=label)
    for entry in bins:
        low, high = entry["accuracy"]["interval"]
        end, side, offset = (low, "top", -4) if low > 0.25 else (high, "bottom", 4)
        place, size = (entry["confidence"], end), amount(entry["count"])
        axes.annotate(
            size,
            place,
            (0, offset),
            textcoords="offset points",
            ha="center",
            va=side,
            rotation=90,
            size=8,
            color=GREY,
        )
    axes.legend(loc="best")


def _draw_risk(axes: Axes, result: Json, max_risk: float | None) -> None:
    curve = with_picks(result, lambda pick: {name: pick[name]["value"] for name in _RATES}, _RATES)
    coverages, risks = ([point[name] for point in curve] for name in _RATES)
    axes.plot(coverages, risks, ".-", color=BLUE, ms=4, label="at each threshold")
    if max_risk is not None:
        axes.axhline(
            max_risk, color="black", linestyle="--", linewidth=0.8, label=f"target: {target(max_risk)}"
        )
    mark_picks(axes, result, lambda pick: (pick["coverage"], pick["risk"]))
    # Risks are mostly small, so the axis ends just above the highest thing drawn.
    top = min(1.1 * axes.dataLim.ymax, 1.02) or 0.01
    axes.set_ylim(-0.02 * top, top)
    axes.legend(loc="best")
