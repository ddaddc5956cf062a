"""Whether confidences can be taken at their word, and how much can be automated."""

from confusion_tools.cli.figures import (
    Json,
    amount,
    coefficient,
    counted,
    percent,
    ratio_value,
    target,
    threshold,
)
from confusion_tools.cli.terminal.choices import add_choices, add_curve
from confusion_tools.cli.terminal.page import Column, Page, ratio_column
from confusion_tools.cli.terminal.provenance import add_provenance, open_page

_FIGURES = {
    "ece": ("Calibration error", "ECE: the mean gap between confidence and accuracy"),
    "aurc": ("AURC", "the mean risk over all coverages; lower is better"),
    "augrc": ("AUGRC", "the same for errors as a share of all answers"),
}


def show(result: Json, given: Json) -> None:
    samples = counted(result["total"], "sample")
    page = open_page(
        f'{given["path"]}: "{given["confidence"]}" in "{given["predicted"]}", on {samples}', result, given
    )
    page.section()
    outcomes = [(name.title(), amount(result[name]), "") for name in ("correct", "wrong", "rejected")]
    figures = [
        (title, coefficient(result[name]), result[name].get("reason", meaning))
        for name, (title, meaning) in _FIGURES.items()
    ]
    page.facts(outcomes + figures)

    def effect(pick: Json) -> str:
        coverage, risk = ratio_value(pick["coverage"]), ratio_value(pick["risk"])
        return (
            f"{given['confidence']} ≥ {threshold(pick['threshold'])} automates {coverage} of the samples, "
            f"and {risk} of those are wrong"
        )

    if "maxRisk" in given:
        goal = f"at most {target(given['maxRisk'])} wrong among the accepted answers"
        add_choices(page, result, goal, effect, ["coverage", "risk"], {"wrong": "wrong"})
    _add_bins(page, [entry for entry in result["bins"] if entry["count"]])
    add_curve(page, result["curve"], {"coverage": "coverage", "risk": "risk"})
    if "maxRisk" not in given:
        page.note("--max-risk finds the threshold that automates the most within an error rate.")
    add_provenance(page, result, given)
    page.print()


def _add_bins(page: Page, bins: list[Json]) -> None:
    if not bins:
        return
    page.section("Calibration")
    page.table(
        [Column("confidence", [f"{entry['from']:.1f} to {entry['to']:.1f}" for entry in bins])],
        [
            Column("answers", [amount(entry["count"]) for entry in bins]),
            Column("mean", [percent(entry["confidence"]) for entry in bins]),
            ratio_column("accuracy", [entry["accuracy"] for entry in bins]),
        ],
        remarks=Column("", list(map(_bias, bins))),
    )


def _bias(entry: Json) -> str:
    """Only a mean confidence outside the interval of the accuracy is called out."""
    low, high = entry["accuracy"]["interval"]
    return (
        "overconfident"
        if entry["confidence"] > high
        else "underconfident"
        if entry["confidence"] < low
        else ""
    )
