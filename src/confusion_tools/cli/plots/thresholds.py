"""The ROC and precision-recall curves."""

from pathlib import Path

from matplotlib.axes import Axes

from confusion_tools.cli.figures import Json, coefficient, target
from confusion_tools.cli.plots.canvas import BLUE, GREY, open_canvas
from confusion_tools.cli.plots.curves import add_diagonal, mark_picks, say_undefined, two_panels, with_picks


def draw(result: Json, given: Json, destination: str) -> None:
    title = f'{Path(given["path"]).name}: "{given["score"]}" as a score for "{result["positive"]}"'
    with open_canvas(destination, [title]) as canvas:
        roc, precision_recall = two_panels(canvas, title)
        roc.set(
            title=f"ROC, area {coefficient(result['rocAuc'])}", xlabel="False positive rate", ylabel="Recall"
        )
        average = coefficient(result["averagePrecision"])
        precision_recall.set(title=f"Average precision {average}", xlabel="Recall", ylabel="Precision")
        if reason := result["rocAuc"].get("reason"):
            say_undefined(roc, reason)
            say_undefined(precision_recall, reason)
            return

        def as_point(pick: Json) -> Json:
            rates = {name: pick[name]["value"] for name in ("precision", "recall")}
            return rates | {"falsePositiveRate": pick["fp"] / result["negatives"]}

        curve = with_picks(result, as_point, ["recall", "falsePositiveRate"])
        recalls = [0, *(point["recall"] for point in curve)]
        roc.plot([0, *(point["falsePositiveRate"] for point in curve)], recalls, color=BLUE)
        add_diagonal(roc, "chance")
        mark_picks(roc, result, lambda pick: ({"value": as_point(pick)["falsePositiveRate"]}, pick["recall"]))
        roc.legend(loc="lower right")

        # Steps, as in the average: a straight line between two points would promise too much.
        precisions = [point["precision"] for point in curve]
        precision_recall.step(recalls, [precisions[0], *precisions], where="pre", color=BLUE)
        _add_guides(precision_recall, result, given)
        mark_picks(precision_recall, result, lambda pick: (pick["recall"], pick["precision"]))
        precision_recall.legend(loc="best")


def _add_guides(axes: Axes, result: Json, given: Json) -> None:
    axes.axhline(
        result["positives"] / result["total"], color=GREY, linestyle=":", linewidth=1, label="chance"
    )
    for name, add_line in {"minPrecision": axes.axhline, "minRecall": axes.axvline}.items():
        if name in given:
            add_line(
                given[name],
                color="black",
                linestyle="--",
                linewidth=0.8,
                label=f"target: {target(given[name])}",
            )
