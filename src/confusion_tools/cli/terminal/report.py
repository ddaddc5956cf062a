"""The report: the main figures, the table, the classes, and where the errors are."""

from confusion_tools.cli.figures import (
    Json,
    amount,
    class_count,
    coefficient,
    counted,
    omitted,
    percent,
    ratio,
    unit,
)
from confusion_tools.cli.terminal import MAX_TABLE_LABELS
from confusion_tools.cli.terminal.matrix import add_matrix
from confusion_tools.cli.terminal.page import Column, Page, ratio_column
from confusion_tools.cli.terminal.provenance import add_provenance, listed, open_page, say_rest
from confusion_tools.runtime.limits import MAX_LIST_ITEMS

_RATIOS = {"precision": "precision", "recall": "recall", "f1": "F1"}
_MEANS = ("macro", "weighted")
_WORST_CLASSES = 15


def show(report: Json, given: Json) -> None:
    classes = counted(class_count(report), "class", "classes")
    size = (
        f"a weight of {amount(report['total'])}" if "weight" in given else counted(report["total"], "sample")
    )
    page = open_page(f"{given['path']}: {size} in {classes}", report, given)
    page.section()
    page.facts(_main_figures(report))
    page.section()
    _add_table(page, report, given)
    _add_classes(page, report, given)
    if report["topConfusions"]:
        _add_confusions(page, report, given)
    if "slices" in report:
        _add_slices(page, report, given)
    add_provenance(page, report, given)
    page.print()


def _main_figures(report: Json) -> list[tuple[str, str, str]]:
    correct, wrong, rejected = (amount(report[name]) for name in ("correct", "wrong", "rejected"))
    ratios = [
        ("Accuracy", report["accuracy"], f"{correct} correct, {wrong} wrong"),
        ("Majority baseline", report["majorityBaseline"], "always predicting the largest class"),
    ]
    if answered := report.get("answered"):
        ratios += [
            ("Coverage", answered["coverage"], f"{rejected} rejected, the rest answered"),
            ("Accuracy if answered", answered["accuracy"], ""),
        ]
    coefficients = [("Cohen's kappa", report["kappa"], "0 is chance, 1 is perfect")]
    if weighted := report.get("weightedKappa"):
        without = f"without {amount(weighted['excluded'])} given no class" if weighted["excluded"] else ""
        coefficients += [
            (f"{kind.title()} kappa", weighted[kind], without) for kind in ("linear", "quadratic")
        ]
    coefficients.append(("Matthews correlation", report["mcc"], ""))
    return [
        (name, written(figure), figure.get("reason", remark))
        for written, rows in ((ratio, ratios), (coefficient, coefficients))
        for name, figure, remark in rows
    ]


def _add_table(page: Page, report: Json, given: Json) -> None:
    size = omitted(report, "matrix") or len(report["labels"])
    if size > MAX_LIST_ITEMS:
        page.note(f"There is no table past {MAX_LIST_ITEMS} labels. The figures cover every class.")
    elif size > MAX_TABLE_LABELS and given.get("detail") != "full":
        page.note(f"The table has {size} columns: --plot FILE.png draws it, --detail full prints it.")
    else:
        add_matrix(page, report)


def _add_classes(page: Page, report: Json, given: Json) -> None:
    classes, full = report["classes"], given.get("detail") == "full"
    count = class_count(report)
    if count > MAX_TABLE_LABELS and not full:
        classes = sorted(classes, key=_f1)[:_WORST_CLASSES]
    page.section(
        "" if len(classes) == count else f"The {len(classes)} classes with the lowest F1, of {count:,}"
    )

    def amounts(heading: str, field: str) -> Column:
        return Column(heading, [amount(entry[field]) for entry in classes] + [""] * len(_MEANS))

    rows = classes + [report[mean] for mean in _MEANS]
    figures = [amounts(unit(given), "support")]
    figures += [ratio_column(heading, [row[name] for row in rows]) for name, heading in _RATIOS.items()]
    if full:
        specificity = ratio_column("specificity", [entry["specificity"] for entry in classes])
        figures.append(specificity._replace(cells=[*specificity.cells, *[""] * len(_MEANS)]))
        figures += [amounts(field, field) for field in ("tp", "fp", "fn", "tn", "rejected")]
    names = [entry["label"] for entry in classes] + [f"({mean} mean)" for mean in _MEANS]
    page.table([Column("class", names)], figures, among=_known_labels(report))

    for name, heading in (_RATIOS | ({"specificity": "specificity"} if full else {})).items():
        for reason in dict.fromkeys(entry[name]["reason"] for entry in classes if "reason" in entry[name]):
            page.note(f"{heading.capitalize()} is undefined where {reason}.")
    for mean in _MEANS:
        for name, heading in _RATIOS.items():
            if (figure := report[mean][name])["value"] is None:
                as_zero = figure.get("undefinedAsZero")
                otherwise = (
                    "" if as_zero is None else f" Taking undefined as 0 would give {percent(as_zero)}."
                )
                page.note(f"The {mean} {heading} is undefined: {figure['reason']}.{otherwise}")


def _add_confusions(page: Page, report: Json, given: Json) -> None:
    confusions = report["topConfusions"]
    page.section("Top confusions")
    page.table(
        [Column(side, [entry[side] for entry in confusions]) for side in ("actual", "predicted")],
        [Column(unit(given), [amount(entry["count"]) for entry in confusions])],
        among=_known_labels(report),
    )


def _add_slices(page: Page, report: Json, given: Json) -> None:
    slices = listed(report, "slices", given)
    page.section(f"Accuracy by {given['by']}, worst first")
    page.table(
        [Column("value", ["(empty)" if entry["value"] is None else entry["value"] for entry in slices])],
        [
            Column(unit(given), [amount(entry["total"]) for entry in slices]),
            ratio_column("accuracy", [entry["accuracy"] for entry in slices]),
        ],
    )
    for reason in {entry["accuracy"].get("reason") for entry in slices} - {None}:
        page.note(f"The accuracy of a slice is undefined where {reason}.")
    say_rest(
        page, report, "slices", len(slices), "" if given.get("detail") == "full" else ": see --detail full"
    )


def _f1(entry: Json) -> tuple[bool, float]:
    return entry["f1"]["value"] is None, entry["f1"]["value"] or 0


def _known_labels(report: Json) -> list[str]:
    return report.get("labels") or [entry["label"] for entry in report["classes"]]
