from decimal import Decimal, localcontext
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from statsmodels.stats.proportion import proportion_confint

from confusion_tools.handlers.ratios import Z_95, ratio


def parts_of(wholes):
    return wholes.flatmap(lambda whole: st.tuples(st.integers(0, whole) | st.just(whole), st.just(whole)))


# Newcombe (1998), "Two-sided confidence intervals for the single proportion", the score method.
@pytest.mark.parametrize(
    ("part", "whole", "interval"),
    [
        (81, 263, [0.2553, 0.3662]),
        (15, 148, [0.0624, 0.1605]),
        (0, 20, [0, 0.1611]),
        (1, 29, [0.0061, 0.1718]),
    ],
)
def test_published_intervals(part, whole, interval):
    assert ratio(part, whole, "")["interval"] == pytest.approx(interval, abs=5e-5)


@given(parts_of(st.integers(1, 10**9)))
def test_the_interval_is_statsmodels_wilson(counts):
    wanted = proportion_confint(*counts, method="wilson")
    assert ratio(*counts, "")["interval"] == pytest.approx(wanted, rel=1e-9, abs=1e-15)


@given(parts_of(st.integers(1, 2**78)))
def test_huge_counts_keep_their_fraction_and_their_digits(counts):
    part, whole = counts
    with localcontext(prec=100):
        z = Decimal(Z_95)
        spread = z * (Decimal(part * (whole - part)) / whole + z * z / 4).sqrt()
        wanted = [float((part + z * z / 2 + side) / (whole + z * z)) for side in (-spread, spread)]
    found = ratio(part, whole, "")
    assert found["exact"] == str(Fraction(part, whole))
    assert found["interval"] == pytest.approx(wanted, rel=1e-14, abs=1e-90)
    assert 0 <= found["interval"][0] <= found["value"] <= found["interval"][1] <= 1


@given(st.integers(1, 10**6))
def test_none_and_all_reach_the_very_ends(whole):
    assert ratio(0, whole, "")["interval"][0] == 0
    assert ratio(whole, whole, "")["interval"][1] == 1


def test_each_form_of_a_ratio():
    assert ratio(0, 0, "why") == {"value": None, "reason": "why"}
    assert ratio(1, 4, "", counted=False) == {"value": 0.25}
    assert ratio(2, 8, "", interval=False) == {"value": 0.25, "exact": "1/4"}
