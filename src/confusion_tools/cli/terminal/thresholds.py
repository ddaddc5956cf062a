"""How well a score separates a class, and the threshold to use."""

from confusion_tools.cli.figures import Json, amount, coefficient, counted, ratio_value, target, threshold
from confusion_tools.cli.terminal.choices import add_choices, add_curve
from confusion_tools.cli.terminal.provenance import add_provenance, open_page

_TARGETS = {"minPrecision": "precision", "minRecall": "recall"}


def show(result: Json, given: Json) -> None:
    samples = counted(result["total"], "sample")
    page = open_page(
        f'{given["path"]}: "{given["score"]}" as a score for "{result["positive"]}", on {samples}',
        result,
        given,
    )
    page.section()
    area, precision = result["rocAuc"], result["averagePrecision"]
    meaning = "0.5 is chance, 1 is perfect"
    if "intervalReason" in area:
        meaning = f"no interval: {area['intervalReason']}"
    facts = [
        ("ROC AUC", coefficient(area), area.get("reason", meaning)),
        ("Average precision", coefficient(precision), precision.get("reason", "")),
        ("Positives", amount(result["positives"]), ""),
        ("Negatives", amount(result["negatives"]), "every other class"),
    ]
    if result["rejected"]:
        facts.append(("Without a score", amount(result["rejected"]), "no threshold accepts these"))
    page.facts(facts)
    if area["interval"] and area["interval"][1] < 0.5:
        page.say("The score is lower for positives than for negatives. Is it the score of another class?")

    def effect(pick: Json) -> str:
        return (
            f"{given['score']} ≥ {threshold(pick['threshold'])} finds {ratio_value(pick['recall'])} of the "
            f"positives, and {ratio_value(pick['precision'])} of what it flags is positive"
        )

    for name, figure in _TARGETS.items():
        if name in given:
            goal = f"a {figure} of at least {target(given[name])}"
            add_choices(page, result, goal, effect, list(_TARGETS.values()), {"fp": "fp", "fn": "fn"})
    headings = {"precision": "precision", "recall": "recall", "falsePositiveRate": "false positive rate"}
    add_curve(page, result["curve"], headings)
    if "chosen" not in result:
        page.note("--min-precision or --min-recall finds the threshold for a target.")
    add_provenance(page, result, given)
    page.print()
