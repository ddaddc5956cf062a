import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import matthews_corrcoef
from statsmodels.stats.inter_rater import cohens_kappa
from support import matrices, table

# The oracles warn wherever a figure is undefined.
pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning", "ignore::UserWarning")

# Landis and Koch (1977): two neurologists' diagnoses of 149 patients in Winnipeg.
WINNIPEG = [[38, 5, 0, 1], [33, 11, 3, 0], [10, 14, 5, 6], [3, 7, 3, 10]]


def report(runtime, matrix, cells="counts", **fields):
    given_table = table(matrix, rowsAre="actual", cells=cells, ordinal=True, **fields)
    return runtime.call("confusion_report", given_table)


@st.composite
def tables(draw):
    """A matrix, its kind of cell, and the indexes of its reject and unknown columns, if any."""
    cells = draw(st.sampled_from(["counts", "weights"]))
    amounts = st.integers(0, 40) if cells == "counts" else st.floats(0.01, 40)
    matrix = draw(matrices(amounts, st.integers(2, 6)))
    reject, unknown = (draw(st.none() | st.just(i)) for i in draw(st.permutations(range(len(matrix))))[:2])
    for empty in (unknown, draw(st.sampled_from([None, reject]))):
        if empty is not None:
            matrix[empty] = [0] * len(matrix)
    return matrix, cells, reject, unknown


def report_on(runtime, drawn):
    matrix, cells, reject, unknown = drawn
    columns = {"rejectLabel": reject, "unknownLabel": unknown}
    return report(runtime, matrix, cells, **{k: f"c{i}" for k, i in columns.items() if i is not None})


def with_rejections_as_a_category(drawn):
    matrix, _, reject, _ = drawn
    square = np.pad(np.array(matrix, float), (0, 1))
    if reject is not None:
        square[:, [reject, -1]] = square[:, [-1, reject]]
    return square


def assert_figure(figure, wanted):
    if np.isnan(wanted):
        assert figure["value"] is None
        assert figure["reason"]
    else:
        assert figure["value"] == pytest.approx(wanted, abs=1e-9)


@given(tables().filter(lambda drawn: np.any(drawn[0])))
def test_kappa_and_its_standard_error_are_statsmodels(runtime, drawn):
    kappa, wanted = report_on(runtime, drawn)["kappa"], cohens_kappa(with_rejections_as_a_category(drawn))
    assert_figure(kappa, wanted.kappa)
    if drawn[1] == "weights":
        assert not kappa.keys() & {"standardError", "interval"}
    elif kappa["value"] is not None:
        assert kappa["standardError"] ** 2 == pytest.approx(wanted.var_kappa, abs=1e-12)
        if wanted.var_kappa > 1e-12:
            assert kappa["interval"] == pytest.approx(np.clip([wanted.kappa_low, wanted.kappa_upp], -1, 1))


@given(tables())
def test_mcc_is_scikit_learns(runtime, drawn):
    square = with_rejections_as_a_category(drawn)
    both_vary = all(np.count_nonzero(square.sum(axis)) > 1 for axis in (0, 1))
    wanted = matthews_corrcoef(*square.nonzero(), sample_weight=square[square > 0]) if both_vary else np.nan
    assert_figure(report_on(runtime, drawn)["mcc"], wanted)


@given(tables())
def test_weighted_kappa_is_statsmodels_over_samples_predicted_as_a_class(runtime, drawn):
    matrix, _, reject, unknown = drawn
    classes = [i for i, row in enumerate(matrix) if i != unknown and (i != reject or any(row))]
    square = with_rejections_as_a_category(drawn)
    answered = square[np.ix_(classes, classes)]
    found = report_on(runtime, drawn)["weightedKappa"]
    assert found["excluded"] == pytest.approx(square.sum() - answered.sum(), abs=1e-9)
    for weights in ("linear", "quadratic"):
        can_differ = len(classes) > 1 and answered.any()
        assert_figure(found[weights], cohens_kappa(answered, wt=weights).kappa if can_differ else np.nan)


def test_published_values(runtime):
    result = report(runtime, WINNIPEG)
    assert result["kappa"]["value"] == pytest.approx(0.208, abs=5e-4)
    assert result["kappa"]["standardError"] == pytest.approx(0.0505, abs=5e-5)
    assert result["weightedKappa"]["linear"]["value"] == pytest.approx(0.380, abs=5e-4)
    assert result["weightedKappa"]["quadratic"]["value"] == pytest.approx(0.525, abs=5e-4)


@pytest.mark.parametrize(("scale", "cells"), [(4**29, "counts"), (2.0**-1070, "weights")])
def test_scale_changes_only_the_standard_error(runtime, scale, cells):
    plain = report(runtime, WINNIPEG)
    scaled = report(runtime, [[cell * scale for cell in row] for row in WINNIPEG], cells)
    assert scaled["kappa"]["value"] == plain["kappa"]["value"]
    assert (scaled["mcc"], scaled["weightedKappa"]) == (plain["mcc"], plain["weightedKappa"])
    if cells == "counts":
        assert scaled["kappa"]["standardError"] * scale**0.5 == pytest.approx(plain["kappa"]["standardError"])


def test_a_rare_class_among_huge_counts_loses_no_digits(runtime):
    result = report(runtime, [[2**64 - 1, 1], [1, 1]])
    assert result["kappa"]["value"] == result["mcc"]["value"] == 0.5


@pytest.mark.parametrize(("matrix", "value"), [([[7, 0], [0, 3]], 1), ([[0, 5], [5, 0]], -1)])
def test_the_extremes_are_reached_exactly(runtime, matrix, value):
    result = report(runtime, matrix)
    assert result["mcc"] == {"value": value}
    assert result["kappa"] == {"value": value, "standardError": 0, "interval": [value, value]}


@pytest.mark.parametrize(
    ("matrix", "figure", "reason"),
    [
        ([[0, 0], [0, 0]], "kappa", "there are no samples"),
        ([[0, 0], [0, 0]], "mcc", "there are no samples"),
        ([[4, 0], [0, 0]], "kappa", "chance alone would agree every time"),
        ([[4, 1], [0, 0]], "mcc", "every sample is of one class"),
        ([[4, 0], [1, 0]], "mcc", "every prediction is the same"),
    ],
)
def test_an_undefined_figure_says_why(runtime, matrix, figure, reason):
    assert report(runtime, matrix)[figure] == {"value": None, "reason": reason}
