from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import accuracy_score, precision_recall_fscore_support
from support import matrices, refusal, reordered, table, transposed

TOOL = "confusion_report"
SIZES = st.integers(1, 5)
COUNTS = matrices(st.integers(0, 30), SIZES)
WEIGHTS = matrices(st.floats(0.01, 30), SIZES)
EXTREMES = matrices(st.floats(0, 1e14), SIZES) | matrices(st.integers(0, 2**64 - 1), SIZES)


def report_input(matrix, **fields):
    cells = "counts" if all(type(cell) is int for row in matrix for cell in row) else "weights"
    return table(matrix, rowsAre="actual", cells=cells) | fields


@st.composite
def report_inputs(draw, drawn_matrices):
    matrix, fields = draw(drawn_matrices), {}
    for field, index in zip(("rejectLabel", "unknownLabel"), draw(st.permutations(range(6))), strict=False):
        if index < len(matrix):
            fields[field] = f"c{index}"
            if field == "unknownLabel" or draw(st.booleans()):
                matrix[index] = [0] * len(matrix)
    return report_input(matrix, **fields)


def outcomes(given_table):
    """Each nonzero cell as (actual, predicted, amount). A rejection predicts the empty string."""
    labels = given_table["labels"]
    return [
        (actual, "" if predicted == given_table.get("rejectLabel") else predicted, amount)
        for actual, row in zip(labels, given_table["matrix"], strict=True)
        for predicted, amount in zip(labels, row, strict=True)
        if amount
    ]


def value_or_nan(figure):
    return np.nan if figure["value"] is None else figure["value"]


@given(report_inputs(COUNTS | WEIGHTS).filter(outcomes))
def test_the_report_is_scikit_learns(runtime, given_table):
    result = runtime.call(TOOL, given_table)
    actual, predicted, weights = zip(*outcomes(given_table), strict=True)

    def oracle(labels, average=None, **options):
        figures = precision_recall_fscore_support(
            actual, predicted, labels=labels, average=average, sample_weight=weights, **options
        )
        return zip(("precision", "recall", "f1"), figures, strict=False)

    assert result["accuracy"]["value"] == pytest.approx(
        accuracy_score(actual, predicted, sample_weight=weights)
    )
    labels = [entry["label"] for entry in result["classes"]]
    by_class = dict(oracle(labels, zero_division=np.nan))
    for name, wanted in by_class.items():
        assert [value_or_nan(entry[name]) for entry in result["classes"]] == pytest.approx(
            wanted, nan_ok=True
        )
    for average, averaged in (("macro", actual + predicted), ("weighted", actual)):
        members = np.isin(labels, averaged)
        for name, wanted in oracle(np.array(labels)[members], average=average, zero_division=0):
            mean, has_gap = result[average][name], np.isnan(by_class[name][members]).any()
            assert (mean["value"] is None) == has_gap
            assert mean["undefinedAsZero" if has_gap else "value"] == pytest.approx(wanted)


@given(report_inputs(COUNTS | EXTREMES))
def test_every_count_and_ratio_is_its_definition_rounded_once(runtime, given_table):
    result, cells = runtime.call(TOOL, given_table), outcomes(given_table)

    def amount(test):
        return sum(
            (Fraction(size) for actual, predicted, size in cells if test(actual, predicted)), Fraction()
        )

    def assert_figures(found, amounts, ratios):
        for name, wanted in amounts.items():
            assert found[name] == (str(wanted) if wanted >= 2**53 else float(wanted)), name
        for name, (part, whole) in ratios.items():
            assert found[name]["value"] == (float(part / whole) if whole else None), name
            counted = bool(whole) and given_table["cells"] == "counts"
            assert found[name].get("exact") == (str(part / whole) if counted else None), name
            assert ("interval" in found[name]) == (counted and name != "f1"), name

    def assert_class(entry, label):
        tp, rejected = amount(lambda a, p: a == label == p), amount(lambda a, p: a == label and not p)
        fp, fn = amount(lambda a, p: a != label == p), amount(lambda a, p: a == label and p not in (a, ""))
        tn, support = amount(lambda a, p: a != label and p not in (label, "")), tp + fn + rejected
        counts = {"tp": tp, "fp": fp, "fn": fn, "tn": tn, "rejected": rejected}
        ratios = {"precision": (tp, tp + fp), "recall": (tp, support), "f1": (2 * tp, support + tp + fp)}
        ratios["specificity"] = (tn, total - support)
        assert_figures(entry, counts | {"support": support, "predicted": tp + fp}, ratios)
        if "rejectLabel" in given_table:
            assert_figures(entry["answered"], {}, {"recall": (tp, tp + fn), "specificity": (tn, tn + fp)})

    total, correct, answered = amount(lambda a, p: True), amount(lambda a, p: a == p), amount(lambda a, p: p)
    largest = max(sum(map(Fraction, row)) for row in given_table["matrix"])
    amounts = {"total": total, "correct": correct, "wrong": answered - correct, "rejected": total - answered}
    assert_figures(result, amounts, {"accuracy": (correct, total), "majorityBaseline": (largest, total)})
    assert ("answered" in result) == ("rejectLabel" in given_table)
    if "answered" in result:
        ratios = {"coverage": (answered, total), "accuracy": (correct, answered)}
        assert_figures(result["answered"], {}, ratios | {"risk": (answered - correct, answered)})
    no_classes = {given_table.get("rejectLabel"), given_table.get("unknownLabel")} - {a for a, _, _ in cells}
    assert [entry["label"] for entry in result["classes"]] == [
        label for label in given_table["labels"] if label not in no_classes
    ]
    for entry in result["classes"]:
        assert_class(entry, entry["label"])


@given(report_inputs(matrices(st.integers(0, 4), st.integers(1, 7))))
def test_top_confusions_are_the_ten_largest_errors_with_ties_in_label_order(runtime, given_table):
    errors = [cell for cell in outcomes(given_table) if cell[1] not in (cell[0], "")]
    found = [tuple(entry.values()) for entry in runtime.call(TOOL, given_table)["topConfusions"]]
    assert found == sorted(errors, key=lambda cell: -cell[2])[:10]


@given(report_inputs(COUNTS | WEIGHTS))
def test_predicted_rows_give_the_same_report_and_it_can_be_sent_back(runtime, given_table):
    turned = given_table | {"matrix": transposed(given_table["matrix"]), "rowsAre": "predicted"}
    result = runtime.call(TOOL, turned)
    assert result == runtime.call(TOOL, given_table)
    repeated = {name: result[name] for name in result.keys() & given_table.keys()}
    assert repeated | {"rowsAre": "actual", "cells": given_table["cells"]} == given_table


@given(report_inputs(COUNTS | EXTREMES), st.data())
def test_reordering_labels_changes_no_figure(runtime, given_table, data):
    order = data.draw(st.permutations(range(len(given_table["matrix"]))))
    moved = {"matrix": reordered(given_table["matrix"], order), "labels": [f"c{index}" for index in order]}
    before, after = runtime.call(TOOL, given_table), runtime.call(TOOL, given_table | moved)
    after["classes"].sort(key=lambda entry: entry["label"])
    for name in before.keys() - {"matrix", "labels", "topConfusions"}:
        assert after[name] == before[name], name


def test_counts_written_as_decimals_are_counts(runtime):
    result = runtime.call(TOOL, report_input([[2.0, 1.0], [0.0, 1.0]], cells="counts"))
    assert (repr(result["total"]), result["accuracy"]["exact"]) == ("4", "3/4")


def test_weighted_kappa_needs_ordinal(runtime):
    assert "weightedKappa" not in runtime.call(TOOL, report_input([[1]], ordinal=False))


@pytest.mark.parametrize("cells", ["counts", "weights"])
@pytest.mark.parametrize("cell", [1e16, 4e307, 1e308])
def test_huge_doubles_are_unsafe(runtime, cells, cell):
    assert (
        refusal(runtime, TOOL, report_input([[cell, cell], [cell, 1]], cells=cells)).code == "unsafe_output"
    )


@pytest.mark.parametrize(
    ("given_table", "message"),
    [
        (
            report_input([[1, 0.5], [0, 1]], cells="counts", rowsAre="predicted"),
            '/matrix/0/1: Found 0.5; counts are whole numbers. For fractions, set cells to "weights".',
        ),
        (
            report_input([[1, 0], [0, 0]], rejectLabel="c1", unknownLabel="c1"),
            '/unknownLabel: "c1" is also rejectLabel. Its column holds wrong answers or rejections, '
            "not both.",
        ),
        (
            report_input([[1, 1], [0, 0]], unknownLabel="c1", rowsAre="predicted"),
            '/unknownLabel: Some samples are actually "c1", so it is a class. unknownLabel names a column of '
            "answers that are no class, and its actual row must be all zeros.",
        ),
        (
            report_input([[1]], rejectLabel="none"),
            '/rejectLabel: "none" is not in labels, compared exactly. The labels are: "c0".',
        ),
    ],
)
def test_messages(runtime, given_table, message):
    assert str(refusal(runtime, TOOL, given_table)) == f"invalid_input at {message}"
