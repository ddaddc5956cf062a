import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import matrices, refusal, table, transposed

TOOL = "confusion_check_axes"


@given(matrices(st.integers(0, 9), st.integers(1, 5)))
def test_either_orientation_comes_back_with_actual_rows(runtime, matrix):
    known, predicted = list(map(sum, matrix)), list(map(sum, transposed(matrix)))
    straight = runtime.call(TOOL, table(matrix, actualCounts=known))
    turned = runtime.call(TOOL, table(transposed(matrix), actualCounts=known))
    assert straight["rowTotals"] == turned["columnTotals"] == known
    assert straight["columnTotals"] == turned["rowTotals"] == predicted
    verdicts = ("undecidable",) * 2 if known == predicted else ("rowsAreActual", "rowsArePredicted")
    assert (straight["verdict"], turned["verdict"]) == verdicts
    assert straight["matrix"] == turned["matrix"] == (None if known == predicted else matrix)


@pytest.mark.parametrize(
    ("matrix", "known", "verdict"),
    [
        ([[0.1, 0.2], [0, 1]], [0.3, 1], "rowsAreActual"),
        ([[0.1, 0.2], [0, 1]], [0.3001, 1], "neither"),
        ([[10**12, 1], [0, 10**12]], [10**12, 10**12 + 1], "rowsArePredicted"),
        ([[1e12, 1.0], [0.0, 1e12]], [10**12 + 1, 10**12], "rowsAreActual"),
        ([[2**60, 1], [0, 2**60]], [2**60 + 1, 2**60], "rowsAreActual"),
        ([[1, 2], [0, 1]], [1, 2], "neither"),
    ],
)
def test_whole_numbers_compare_exactly_and_fractions_as_they_were_written(runtime, matrix, known, verdict):
    assert runtime.call(TOOL, table(matrix, actualCounts=known))["verdict"] == verdict


def test_margins_that_overflow_are_refused(runtime):
    given_table = table([[1e308, 1e308], [0, 0]], actualCounts=[1, 1])
    assert refusal(runtime, TOOL, given_table).code == "unsafe_output"


def test_each_label_needs_a_count(runtime):
    assert refusal(runtime, TOOL, table([[1]], actualCounts=[1, 2])).path == "/actualCounts"
