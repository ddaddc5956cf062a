from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator
from sklearn.calibration import calibration_curve
from sklearn.metrics import roc_auc_score
from statsmodels.stats.proportion import proportion_confint
from support import refusal

from confusion_tools import Runtime
from confusion_tools.handlers.confidence import confidence

TOOL = "predictions_confidence"
REQUEST = {"path": "answers.csv", "actual": "actual", "predicted": "predicted", "confidence": "confidence"}

# Each answer's confidence, as the decimal that a file would hold, and whether it is right.
answers = st.sampled_from([2, 10, 1000]).flatmap(
    lambda steps: st.lists(
        st.tuples(st.integers(0, steps).map(lambda step: Fraction(step, steps)), st.booleans()),
        min_size=1,
        max_size=50,
    )
)
abstentions = st.integers(0, 5)


def evaluate(answered, rejected=0, max_risk=None):
    hits = np.array([value for value, is_right in answered if is_right], float)
    misses = np.array([value for value, is_right in answered if not is_right], float)
    total = len(answered) + rejected
    return confidence({"hits": hits, "misses": misses, "total": total, "maxRisk": max_risk, "provenance": {}})


def every_threshold(answered):
    """Each distinct confidence, highest first, with the answers that it accepts and the errors among them."""
    for threshold in sorted({value for value, _ in answered}, reverse=True):
        accepted = [is_right for value, is_right in answered if value >= threshold]
        yield float(threshold), len(accepted), accepted.count(False)


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    return Runtime(roots=[tmp_path_factory.mktemp("confidence")])


def write(files, lines):
    (files.roots[0] / REQUEST["path"]).write_text("\n".join(["actual,predicted,confidence", *lines]))


def call(files, **options):
    result = files.call(TOOL, REQUEST | options)
    Draft202012Validator(files.spec(TOOL).output_schema).validate({"result": result})
    return result


@given(answers, abstentions)
def test_the_bins_and_ece_are_those_of_exact_decimals(answered, rejected):
    result, gaps = evaluate(answered, rejected), 0
    assert len(result["bins"]) == 10
    for index, found in enumerate(result["bins"]):
        inside = [(value, is_right) for value, is_right in answered if min(int(value * 10), 9) == index]
        summed, right = sum(value for value, _ in inside), sum(is_right for _, is_right in inside)
        gaps += abs(right - summed)
        assert (found["from"], found["to"], found["count"]) == (index / 10, (index + 1) / 10, len(inside))
        means = [float(summed / len(inside)), right / len(inside)] if inside else [None, None]
        assert [found["confidence"], found["accuracy"]["value"]] == pytest.approx(means, abs=1e-12)
    assert result["ece"]["value"] == pytest.approx(float(gaps / len(answered)), abs=1e-12)


@pytest.mark.parametrize("count", [1, 3, 7])
def test_a_confidence_on_an_edge_is_in_the_bin_that_starts_there(count):
    for tenth in range(11):
        found = evaluate([(tenth / 10, True)] * count)["bins"][min(tenth, 9)]
        assert (found["count"], found["confidence"]) == (count, tenth / 10)


def test_the_bins_agree_with_scikit_learn_away_from_their_edges():
    random = np.random.default_rng(0)
    values = random.random(5000)
    is_right = random.random(5000) < values**2
    accuracies, means = calibration_curve(is_right, values, n_bins=10, strategy="uniform")
    result = evaluate(list(zip(values, is_right, strict=True)))
    assert [found["accuracy"]["value"] for found in result["bins"]] == pytest.approx(accuracies)
    assert [found["confidence"] for found in result["bins"]] == pytest.approx(means)
    assert len(result["curve"]) == 50


@given(answers, abstentions)
def test_the_areas_and_the_curve_follow_from_every_threshold(answered, rejected):
    points, size = list(every_threshold(answered)), len(answered)
    aurc = augrc = 0
    for (_, earlier, earlier_errors), (_, accepted, errors) in pairwise([(None, 0, 0), *points]):
        aurc += Fraction(accepted - earlier, size) * Fraction(errors, accepted)
        augrc += Fraction(accepted - earlier, size) * Fraction(errors + earlier_errors, 2 * size)
    result = evaluate(answered, rejected)
    assert [result["aurc"]["value"], result["augrc"]["value"]] == pytest.approx([aurc, augrc], abs=1e-12)
    assert result["curve"] == [
        {"threshold": threshold, "coverage": accepted / (size + rejected), "risk": errors / accepted}
        for threshold, accepted, errors in points
    ]


@given(answers)
def test_augrc_follows_from_accuracy_and_scikit_learns_roc_area(answered):
    answered = [(0.5, True), (0.5, False), *answered]
    values, is_right = np.array(answered, float).T
    accuracy = is_right.mean()
    expected = (1 - roc_auc_score(is_right, values)) * accuracy * (1 - accuracy) + (1 - accuracy) ** 2 / 2
    assert evaluate(answered)["augrc"]["value"] == pytest.approx(expected, abs=1e-12)


@settings(max_examples=150)
@given(answers, abstentions, st.sampled_from(["0", "0.1", "0.3", "0.5", "0.6", "0.7", "0.9", "1"]))
def test_chosen_and_cautious_have_the_most_coverage_of_every_threshold(answered, rejected, target):
    result = evaluate(answered, rejected, float(target))
    for name, meets in [
        ("chosen", lambda errors, count: Fraction(errors, count) <= Fraction(target)),
        ("cautious", lambda errors, count: min(1, wilson(errors, count)[1]) <= float(target)),
    ]:
        meeting = [point for point in every_threshold(answered) if meets(point[2], point[1])]
        if not meeting:
            assert result[name] is None
            assert target in result[f"{name}Reason"]
            continue
        found, (threshold, accepted, errors) = result[name], meeting[-1]
        assert (found["threshold"], found["accepted"], found["wrong"]) == (threshold, accepted, errors)
        assert Fraction(found["coverage"]["exact"]) == Fraction(accepted, len(answered) + rejected)
        assert Fraction(found["risk"]["exact"]) == Fraction(errors, accepted)
        assert found["risk"]["interval"] == pytest.approx(wilson(errors, accepted), abs=1e-12)


def wilson(part, whole):
    return proportion_confint(part, whole, method="wilson")


@settings(max_examples=15)
@given(answers, abstentions, st.randoms())
def test_a_file_in_any_order_gives_the_handlers_result(files, answered, rejected, random):
    answered = [(1, True), *answered]
    lines = [f"a,{'a' if is_right else 'junk'},{float(value)}" for value, is_right in answered]
    lines += [random.choice(["a,,", "a,,0.9", "a,unsure,"]) for _ in range(rejected)]
    random.shuffle(lines)
    write(files, lines)
    result = call(files, maxRisk=0.5, rejectLabels=["unsure"])
    assert evaluate(answered, rejected, 0.5).items() <= result.items()
    assert result["correct"] + result["wrong"] + result["rejected"] == result["accounting"]["scored"]


def test_with_nothing_answered_every_figure_is_null(files):
    write(files, ["a,,", "b,,"])
    result = call(files, maxRisk=1)
    assert [result[name]["value"] for name in ("ece", "aurc", "augrc")] == [None, None, None]
    assert (result["rejected"], result["curve"], result["chosen"], result["cautious"]) == (2, [], None, None)


@pytest.mark.parametrize("cell", ["", "sure", "nan", "-0.1", "1.0000001", "95"])
def test_a_confidence_outside_zero_to_one_is_refused_with_its_row(files, cell):
    write(files, ["a,a,0.5", f"a,a,{cell}"])
    error = refusal(files, TOOL, REQUEST)
    assert (error.code, error.path) == ("bad_file", "/confidence")
    assert "row 2" in error.message
