import sys
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import matrices, refusal, reordered, table, transposed

from confusion_tools.handlers.rates import _LARGE_TABLE

SAFE = 2**53 - 1
DOUBLES = st.floats(min_value=0, allow_infinity=False) | st.sampled_from([sys.float_info.max, 1e308, 5e-324])
INTEGERS = st.integers(0, 2**64 - 1) | st.sampled_from([2**53 + 1, 2**63 - 1, 2**63, 2**64 - 1])
MODEST = st.floats(0, 1e12) | st.integers(0, 1000)
SIZES = {"python": st.integers(1, 4) | st.just(_LARGE_TABLE - 1), "numpy": st.just(_LARGE_TABLE)}
either_way = pytest.mark.parametrize("sizes", SIZES.values(), ids=SIZES)


def any_matrices(sizes):
    return st.one_of(matrices(cells, sizes) for cells in (DOUBLES, INTEGERS, MODEST, DOUBLES | INTEGERS))


def rates(runtime, kind, matrix):
    return runtime.call(f"confusion_{kind}_rates", table(matrix))["rates"]


def assert_shares(found, cells, total):
    if total == 0:
        assert found == [None] * len(cells)
    else:
        exact = {cell: float(Fraction(cell) / total) for cell in set(cells)}
        assert found == pytest.approx([exact[cell] for cell in cells], rel=1e-15, abs=1e-323)


@either_way
@given(data=st.data())
def test_row_rates_are_the_exact_fractions(runtime, sizes, data):
    matrix = data.draw(any_matrices(sizes))
    for found, row in zip(rates(runtime, "row", matrix), matrix, strict=True):
        assert_shares(found, row, sum(map(Fraction, row)))


@either_way
@given(data=st.data())
def test_column_rates_are_the_row_rates_of_the_transpose(runtime, sizes, data):
    matrix = data.draw(any_matrices(sizes))
    assert rates(runtime, "column", matrix) == transposed(rates(runtime, "row", transposed(matrix)))


@either_way
@given(data=st.data())
def test_joint_rates_are_the_exact_fractions_unless_the_total_is_unsafe(runtime, sizes, data):
    matrix = data.draw(any_matrices(sizes))
    cells = [cell for row in matrix for cell in row]
    total, all_integers = sum(map(Fraction, cells)), all(type(cell) is int for cell in cells)
    if total >= SAFE + Fraction(1, 2) and not all_integers:
        assert refusal(runtime, "confusion_joint_rates", table(matrix)).code == "unsafe_output"
        return
    result = runtime.call("confusion_joint_rates", table(matrix))
    wanted = float(total) if not all_integers else int(total) if total <= SAFE else str(total)
    assert (result["total"], type(result["total"])) == (wanted, type(wanted))
    assert_shares([rate for row in result["rates"] for rate in row], cells, total)


@either_way
@pytest.mark.parametrize("kind", ["row", "column", "joint"])
@given(data=st.data())
def test_reordering_labels_reorders_the_rates_bit_for_bit(runtime, kind, sizes, data):
    summable = matrices(MODEST, sizes) | matrices(INTEGERS, sizes)
    matrix = data.draw(summable if kind == "joint" else any_matrices(sizes))
    order = data.draw(st.permutations(range(len(matrix))))
    assert rates(runtime, kind, reordered(matrix, order)) == reordered(rates(runtime, kind, matrix), order)


@pytest.mark.parametrize("size", [2, _LARGE_TABLE, 128])
@pytest.mark.parametrize("cell", [1e308, 5e-324, 2**64 - 1, 2**63 - 1])
def test_equal_cells_share_equally_at_any_magnitude(runtime, size, cell):
    assert rates(runtime, "column", [[cell] * size] * size) == [[pytest.approx(1 / size)] * size] * size


@pytest.mark.parametrize("size", [2, _LARGE_TABLE])
def test_a_negative_zero_cell_has_a_plain_zero_rate(runtime, size):
    matrix = [[-0.0] + [1] * (size - 1)] * size
    assert str(rates(runtime, "row", matrix)[0][0]) == "0.0"
    assert rates(runtime, "column", matrix)[0][0] is None


def test_the_empty_table(runtime):
    assert runtime.call("confusion_row_rates", table([])) == {"rates": []}
    assert runtime.call("confusion_column_rates", table([])) == {"rates": []}
    assert runtime.call("confusion_joint_rates", table([])) == {"total": 0, "rates": []}


@pytest.mark.parametrize(
    ("matrix", "path", "found"),
    [([[1, 2]], "/matrix", 1), ([[1, 2], [3]], "/matrix/1", 1), ([[1, 2, 3], [1, 2, 3]], "/matrix/0", 3)],
)
def test_a_table_that_is_not_square_is_refused(runtime, matrix, path, found):
    error = refusal(runtime, "confusion_row_rates", {"matrix": matrix, "labels": ["a", "b"]})
    assert str(error) == (
        f"invalid_input at {path}: Found a list of {found}; wanted 2, one entry for each label."
    )
