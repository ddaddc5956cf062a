import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import confusion_matrix
from support import refusal

LABELS = ["dog", "Cat", "cat"]
LABEL = st.sampled_from(LABELS)
SAMPLES = st.lists(st.tuples(LABEL, LABEL, st.floats(0.001, 1e6) | st.integers(1, 9)), min_size=1)


def as_input(samples):
    return dict(zip(("actual", "predicted", "weights"), zip(*samples, strict=True), strict=True))


def scored(scores, **fields):
    labels = list("abc")[: len(scores[0])]
    return {"scores": scores, "labels": labels, "actual": ["a"] * len(scores), "rejectLabel": "?"} | fields


@given(SAMPLES, st.booleans())
def test_the_table_is_scikit_learns(runtime, samples, weighted):
    columns = as_input(samples)
    weights = columns["weights"] if weighted else None
    wanted = confusion_matrix(columns["actual"], columns["predicted"], labels=LABELS, sample_weight=weights)
    if not weighted:
        del columns["weights"]
    result = runtime.call("confusion_matrix", columns | {"labels": LABELS})
    assert np.array(result["matrix"]) == pytest.approx(wanted)
    assert result["rowTotals"] == pytest.approx(wanted.sum(axis=1))
    assert result["columnTotals"] == pytest.approx(wanted.sum(axis=0))
    assert result["total"] == pytest.approx(wanted.sum())
    assert weighted or type(result["total"]) is int


@given(SAMPLES, st.data())
def test_reordering_samples_changes_nothing(runtime, samples, data):
    shuffled = data.draw(st.permutations(samples))
    results = [runtime.call("confusion_matrix", as_input(order)) for order in (samples, shuffled)]
    assert repr(results[0]) == repr(results[1])


def test_observed_labels_come_from_both_sides_sorted(runtime):
    result = runtime.call("confusion_matrix", {"actual": ["10", "9"], "predicted": ["-1", "9"]})
    assert result["labels"] == ["-1", "9", "10"]


def test_no_samples_give_a_table_of_zeros_only_with_labels(runtime):
    nothing = {"actual": [], "predicted": []}
    assert runtime.call("confusion_matrix", nothing | {"labels": ["a"]})["matrix"] == [[0]]
    assert refusal(runtime, "confusion_matrix", nothing).path == "/labels"


def test_integer_weights_add_exactly_and_others_must_stay_safe(runtime):
    pair = {"actual": ["a", "a"], "predicted": ["a", "a"]}
    assert runtime.call("confusion_matrix", pair | {"weights": [2**64 - 1, 2]})["total"] == str(2**64 + 1)
    assert refusal(runtime, "confusion_matrix", pair | {"weights": [1e308, 1e308]}).code == "unsafe_output"


def test_at_most_128_labels_are_observed(runtime):
    names = list(map(str, range(129)))
    fitting = runtime.call("confusion_matrix", {"actual": names[:128], "predicted": names[:128]})
    assert fitting["labels"] == names[:128]
    error = refusal(runtime, "confusion_matrix", {"actual": ["0"] * 129, "predicted": names})
    assert (error.code, error.path) == ("limit_exceeded", "/predicted")


@pytest.mark.parametrize(
    ("change", "path"),
    [
        ({"predicted": ["a"]}, "/predicted"),
        ({"weights": []}, "/weights"),
        ({"weights": [1, -0.5]}, "/weights/1"),
        ({"labels": ["a"]}, "/actual/1"),
        ({"labels": ["a", "b"]}, "/predicted/1"),
        ({"labels": []}, "/labels"),
    ],
)
def test_faulty_samples_are_refused_at_the_value(runtime, change, path):
    error = refusal(runtime, "confusion_matrix", {"actual": ["a", "b"], "predicted": ["a", "c"]} | change)
    assert (error.code, error.path) == ("invalid_input", path)


@pytest.mark.parametrize(
    ("row", "threshold", "predicted"),
    [
        ([0.2, 0.7, 0.1], 0, "b"),
        ([0.2, 0.7, 0.1], 0.7, "b"),
        ([0.2, 0.7, 0.1], 0.7000000000000001, "?"),
        ([0.4, 0.2, 0.4], 0, "?"),
        ([0.25, 0.25, 0.5], 0, "c"),
        ([1], 1, "a"),
    ],
)
def test_the_top_label_must_be_alone_and_reach_the_threshold(runtime, row, threshold, predicted):
    result = runtime.call("confusion_from_scores", scored([row], threshold=threshold))
    assert result["labels"][-1] == result["rejectLabel"] == "?"
    assert result["matrix"][0] == [int(label == predicted) for label in result["labels"]]
    assert result["total"] == 1


@pytest.mark.parametrize("row", [[0.33333333] * 3, [0.5, 0.49999999], [0.7, 0.30000001], [0.99999999]])
def test_scores_rounded_to_eight_places_may_miss_one_by_the_last_place(runtime, row):
    assert runtime.call("confusion_from_scores", scored([row]))["total"] == 1


@pytest.mark.parametrize(
    ("samples", "path"),
    [
        (scored([[1, 0], [0.5, 0.499999989]]), "/scores/1"),
        (scored([[1, 0], [0.5, 0.500000011]]), "/scores/1"),
        (scored([[1, 0], [1]]), "/scores/1"),
        (scored([[1.0000000000000002, 0]]), "/scores/0/0"),
        (scored([[1, 0]], rejectLabel="b"), "/rejectLabel"),
        (scored([[1, 0]], actual=["?"]), "/actual/0"),
        (scored([[1, 0]], actual=[]), "/actual"),
    ],
)
def test_faulty_scores_are_refused_at_the_value(runtime, samples, path):
    error = refusal(runtime, "confusion_from_scores", samples)
    assert (error.code, error.path) == ("invalid_input", path)


def test_scores_leave_room_for_the_reject_label(runtime):
    def with_labels(count):
        return scored([[1] + [0] * (count - 1)], labels=["a", *map(str, range(count - 1))])

    assert len(runtime.call("confusion_from_scores", with_labels(127))["matrix"]) == 128
    assert refusal(runtime, "confusion_from_scores", with_labels(128)).code == "limit_exceeded"
