from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator
from scipy.stats import norm
from sklearn.metrics import average_precision_score, roc_auc_score, roc_curve
from statsmodels.stats.proportion import proportion_confint
from support import refusal

from confusion_tools import Runtime
from confusion_tools.handlers.thresholds import thresholds

TOOL = "predictions_thresholds"
REQUEST = {"path": "scores.csv", "actual": "actual", "score": "score", "positive": "yes"}
EXTREMES = [-1.7e308, -1e16, -5e-324, -0.0, 0.0, 5e-324, 0.1, 1e16, 1.7e308]

tied_scores = st.lists(st.integers(0, 6).map(float), min_size=1, max_size=40)
scores = tied_scores | st.lists(st.floats(-1e9, 1e9), min_size=1, max_size=40)
targets = st.sampled_from(["0", "0.1", "0.3", "0.5", "0.6", "0.7", "0.75", "0.9", "1"])


def evaluate(hits, misses, **target):
    arrays = {"hits": np.array(hits, float), "misses": np.array(misses, float)}
    return thresholds(
        arrays | {"positive": "yes", "minPrecision": None, "minRecall": None, "provenance": {}} | target
    )


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    return Runtime(roots=[tmp_path_factory.mktemp("thresholds")])


def write(files, rows, name="scores.csv", header="actual,score"):
    (files.roots[0] / name).write_text("\n".join([header, *(f"{first},{second}" for first, second in rows)]))


def call(files, **options):
    result = files.call(TOOL, REQUEST | options)
    Draft202012Validator(files.spec(TOOL).output_schema).validate({"result": result})
    return result


@given(scores, scores)
def test_the_areas_agree_with_scikit_learn(hits, misses):
    result = evaluate(hits, misses)
    samples = [True] * len(hits) + [False] * len(misses), hits + misses
    assert result["rocAuc"]["value"] == pytest.approx(roc_auc_score(*samples), abs=1e-12)
    assert result["averagePrecision"]["value"] == pytest.approx(average_precision_score(*samples), abs=1e-12)


@given(scores, scores)
def test_the_interval_is_delongs_over_every_pair(hits, misses):
    area = evaluate(hits, misses)["rocAuc"]
    wins = (np.sign(np.subtract.outer(hits, misses)) + 1) / 2
    placements = wins.mean(axis=1), wins.mean(axis=0)
    if min(wins.shape) < 2 or not any(map(np.ptp, placements)):
        assert area["interval"] is None
        assert ("two samples" if min(wins.shape) < 2 else "variance is 0") in area["intervalReason"]
    else:
        error = sum(side.var(ddof=1) / len(side) for side in placements) ** 0.5
        expected = np.clip(norm.interval(0.95, wins.mean(), error), 0, 1)
        assert area["interval"] == pytest.approx(expected, abs=1e-12)


@settings(max_examples=150)
@given(scores, scores, st.sampled_from(["minPrecision", "minRecall"]), targets)
def test_chosen_and_cautious_are_the_best_of_every_threshold(hits, misses, field, target):
    meeting = {"chosen": [], "cautious": []}
    for threshold in {*hits, *misses}:
        tp, fp = (sum(score >= threshold for score in side) for side in (hits, misses))
        precision, recall = Fraction(tp, tp + fp), Fraction(tp, len(hits))
        whole, merit = (
            (tp + fp, (recall, precision)) if field == "minPrecision" else (len(hits), (precision, recall))
        )
        cells = {"threshold": threshold, "tp": tp, "fp": fp, "fn": len(hits) - tp, "tn": len(misses) - fp}
        entry = (merit, threshold, cells)
        if Fraction(tp, whole) >= Fraction(target):
            meeting["chosen"].append(entry)
        if max(0, proportion_confint(tp, whole, method="wilson")[0]) >= float(target):
            meeting["cautious"].append(entry)
    result = evaluate(hits, misses, **{field: float(target)})
    for name, entries in meeting.items():
        if entries:
            merit, _, cells = max(entries)
            assert cells.items() <= result[name].items()
            rates = [Fraction(result[name][rate]["exact"]) for rate in ("recall", "precision")]
            assert tuple(rates if field == "minPrecision" else rates[::-1]) == merit
        else:
            assert result[name] is None
            assert target in result[f"{name}Reason"]


@pytest.mark.parametrize("decimals", [0, 1, 12])
def test_the_curve_is_scikit_learns_at_no_more_than_fifty_points(decimals):
    random = np.random.default_rng(decimals)
    actual = random.random(3000) < 0.2
    values = random.normal(actual).round(decimals)
    rates, recalls, cuts = roc_curve(actual, values, drop_intermediate=False)
    expected = dict(zip(cuts, zip(rates, recalls, strict=True), strict=True))
    curve = evaluate(values[actual], values[~actual])["curve"]
    assert len(curve) <= 50
    assert (curve[0]["threshold"], curve[-1]["threshold"]) == (values.max(), values.min())
    for point in curve:
        assert (point["falsePositiveRate"], point["recall"]) == pytest.approx(expected[point["threshold"]])
        assert point["precision"] == pytest.approx(actual[values >= point["threshold"]].mean())


@given(*[st.lists(st.sampled_from(EXTREMES), min_size=1)] * 2)
def test_extreme_scores_count_only_by_their_order(hits, misses):
    by_score = evaluate(hits, misses)
    by_rank = evaluate([*map(EXTREMES.index, hits)], [*map(EXTREMES.index, misses)])
    for area in ("rocAuc", "averagePrecision"):
        assert by_score[area] == by_rank[area]


@settings(max_examples=15)
@given(tied_scores, scores, st.randoms())
def test_a_file_in_any_order_gives_the_handlers_result(files, hits, misses, random):
    rows = [("yes", score) for score in hits] + [(random.choice(["no", "maybe"]), score) for score in misses]
    random.shuffle(rows)
    write(files, rows)
    assert evaluate(hits, misses, minRecall=0.5).items() <= call(files, minRecall=0.5).items()


def test_the_order_of_signed_zeros_changes_no_byte(files):
    replies = set()
    for zeros in [(0.0, -0.0), (-0.0, 0.0), (-0.0, -0.0)]:
        write(files, zip(["yes", "no"], zeros, strict=True))
        replies.add(repr(call(files, minRecall=1)))
    assert len(replies) == 1


def test_a_threshold_that_json_clients_cannot_carry_is_left_off_the_curve(files):
    write(files, [("yes", 1.7e308), ("yes", 5e-324), ("no", -1.7e308)])
    result = call(files, minRecall=1)
    assert [point.get("threshold") for point in result["curve"]] == [None, 5e-324, None]
    assert result["chosen"]["threshold"] == 5e-324
    write(files, [("yes", 1.7e308), ("no", 0)])
    assert refusal(files, TOOL, REQUEST | {"minRecall": 1}).code == "unsafe_output"


@pytest.mark.parametrize(("label", "reason"), [("yes", "every sample"), ("no", "no sample")])
def test_one_class_alone_has_no_areas(files, label, reason):
    write(files, [(label, 0.2), (label, 0.7)])
    result = call(files, minPrecision=0)
    for area in (result["rocAuc"], result["averagePrecision"]):
        assert area["value"] is None
        assert reason in area["reason"]
    undefined_rate = "falsePositiveRate" if label == "yes" else "recall"
    assert [point[undefined_rate] for point in result["curve"]] == [None, None]
    if label == "yes":
        assert result["chosen"]["threshold"] == 0.2
    else:
        assert result["chosen"] is None
        assert reason in result["chosenReason"]


def test_a_missing_sample_ranks_last_and_no_threshold_accepts_it(files):
    write(files, [(1, 0.9), (2, -5)], header="id,score")
    write(files, [(1, "yes"), (2, "no"), (3, "yes")], "truth.csv", "id,actual")
    result = call(files, id="id", actualPath="truth.csv", missingAs="rejected", minRecall=0.6)
    assert (result["total"], result["rejected"], result["rocAuc"]["value"]) == (3, 1, 0.5)
    assert [point["threshold"] for point in result["curve"]] == [0.9, -5]
    assert result["chosen"] is None


def test_with_every_sample_missing_there_is_no_threshold():
    result = evaluate([-np.inf], [-np.inf], minRecall=0.5)
    assert (result["rejected"], result["curve"], result["chosen"]) == (2, [], None)


@pytest.mark.parametrize("cell", ["", "high", "nan", "-inf", "1e400"])
def test_a_score_that_is_no_finite_number_is_refused_with_its_row(files, cell):
    write(files, [("yes", 0.5), ("no", cell)])
    error = refusal(files, TOOL, REQUEST)
    assert (error.code, error.path) == ("bad_file", "/score")
    assert "row 2" in error.message


@pytest.mark.parametrize(
    ("options", "path"),
    [({"positive": "yess"}, "/positive"), ({"minPrecision": 0.5, "minRecall": 0.5}, "/minRecall")],
)
def test_a_misspelt_class_or_two_targets_are_refused(files, options, path):
    write(files, [("yes", 0.5), ("no", 0.1)])
    error = refusal(files, TOOL, REQUEST | options)
    assert (error.code, error.path) == ("invalid_input", path)
