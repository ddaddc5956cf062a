"""The comparison of two models: the verdict, its figures, and the classes that changed."""

from confusion_tools.cli.figures import Json, amount, counted, omitted, p_value, points, ratio, ratio_interval
from confusion_tools.cli.terminal.page import Column, Page
from confusion_tools.cli.terminal.provenance import add_provenance, open_page

# The complement of the intervals' 95%.
_LEVEL = 0.05
_LISTED_CLASSES = 20


def show(comparison: Json, given: Json) -> None:
    model, baseline = f'"{given["predicted"]}"', f'"{given["baseline"]}"'
    if "baselinePath" in given:
        baseline += f" of {given['baselinePath']}"
    page = open_page(
        f"{given['path']}: {model} against {baseline}, on {counted(comparison['total'], 'sample')}",
        comparison,
        given,
    )
    page.section()
    page.say(_verdict(comparison, model, baseline))
    page.section()
    difference = comparison["difference"]
    page.facts(
        [
            ("Accuracy", ratio(comparison["accuracy"]), _rejections(comparison["rejected"])),
            (
                "Baseline accuracy",
                ratio(comparison["baselineAccuracy"]),
                _rejections(comparison["baselineRejected"]),
            ),
            (
                "Difference",
                f"{points(difference['value'])} {ratio_interval(difference)}",
                "percentage points",
            ),
            ("McNemar's test", p_value(comparison["pValue"], _LEVEL), "exact, two-sided"),
            ("Fixed", amount(comparison["fixed"]), "only the new model is right"),
            ("Broken", amount(comparison["broken"]), "only the baseline is right"),
            ("Both right", amount(comparison["bothRight"]), ""),
            ("Neither right", amount(comparison["neitherRight"]), ""),
        ]
    )
    _add_classes(page, comparison)
    add_provenance(page, comparison, given)
    page.print()


def _verdict(comparison: Json, model: str, baseline: str) -> str:
    """Claims a difference only where the interval and the test agree on one."""
    change, (low, high) = comparison["difference"]["value"], comparison["difference"]["interval"]
    direction = "more" if change > 0 else "less"
    signs = [low > 0 or high < 0, comparison["pValue"] < _LEVEL]
    if all(signs):
        least, most = map(points, sorted([abs(low), abs(high)]))
        return (
            f"{model} is {direction} accurate than {baseline}, by {points(abs(change))} points "
            f"(plausibly {least} to {most}). Chance is an unlikely cause, unless this pair was picked from "
            "many tries."
        )
    if any(signs):
        return (
            f"Borderline: {model} is {points(abs(change))} points {direction} accurate than {baseline} "
            "here, but the interval and the test disagree on whether chance could explain that. Test on "
            "more samples."
        )
    return (
        f"No clear difference, which does not show that they are equal: {model} could be from "
        f"{points(abs(low))} points less accurate than {baseline} to {points(high)} points more."
    )


def _rejections(count: int) -> str:
    return f"{count:,} rejected, which is not right" if count else ""


def _add_classes(page: Page, comparison: Json) -> None:
    classes = comparison["classes"]
    changed = [entry for entry in classes if entry["fixed"] or entry["broken"]]
    shown = sorted(changed, key=_gain)[:_LISTED_CLASSES]
    if not shown:
        return
    page.section("The classes that changed, worst first")
    fields = {"samples": "total", "fixed": "fixed", "broken": "broken"}
    figures = [Column(heading, [amount(entry[name]) for entry in shown]) for heading, name in fields.items()]
    figures.append(Column("net", [f"{_gain(entry):+,}" if _gain(entry) else "0" for entry in shown]))
    labels = Column("class", [entry["label"] for entry in shown])
    page.table([labels], figures, among=[entry["label"] for entry in classes])
    if len(shown) < len(changed) or omitted(comparison, "classes"):
        page.note(f"These are {len(shown)} of {len(classes) + omitted(comparison, 'classes'):,} classes.")


def _gain(entry: Json) -> int:
    return int(entry["fixed"] - entry["broken"])
