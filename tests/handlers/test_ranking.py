import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from confusion_tools.handlers.ranking import MAX_CURVE_POINTS, rank, spread_points

tied_scores = st.lists(st.sampled_from([-np.inf, -1e308, -0.0, 0.0, 5e-324, 0.5, 1e308]))
any_scores = tied_scores | st.lists(st.floats(allow_nan=False, allow_infinity=False))


@given(any_scores, any_scores)
def test_each_distinct_score_counts_the_samples_that_reach_it(hits, misses):
    ranking = rank(np.array(hits, float), np.array(misses, float))
    assert list(zip(*ranking, strict=True)) == [
        (threshold, sum(score >= threshold for score in hits), sum(score >= threshold for score in misses))
        for threshold in sorted({*hits, *misses}, reverse=True)
    ]


def test_a_short_curve_keeps_every_point():
    assert spread_points(np.arange(MAX_CURVE_POINTS) ** 4) == list(range(MAX_CURVE_POINTS))


@given(st.lists(st.integers(1, 3) | st.integers(1, 10**6), min_size=MAX_CURVE_POINTS + 1, max_size=300))
def test_a_long_curve_keeps_its_ends_and_a_point_near_each_one_it_drops(steps):
    progress = np.cumsum(steps)
    kept = spread_points(progress)
    assert len(kept) <= MAX_CURVE_POINTS
    assert kept == sorted(set(kept))
    assert (kept[0], kept[-1]) == (0, len(steps) - 1)
    spacing = (progress[-1] - progress[0]) / (MAX_CURVE_POINTS - 1)
    for index, position in enumerate(progress):
        assert position - progress[max(at for at in kept if at <= index)] <= spacing + 1e-6
