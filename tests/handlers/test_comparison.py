import json
from fractions import Fraction
from math import comb

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator
from scipy.stats import binom
from sklearn.metrics import accuracy_score
from statsmodels.stats.contingency_tables import mcnemar as statsmodels_mcnemar
from statsmodels.stats.proportion import confint_proportions_2indep
from support import refusal

from confusion_tools import Runtime
from confusion_tools.handlers.comparison import compare, mcnemar, paired_interval
from confusion_tools.runtime.limits import MAX_RESULT_CHARACTERS

TOOL = "predictions_compare"
REQUEST = {"path": "pairs.csv", "actual": "actual", "predicted": "new", "baseline": "old"}

counts = st.integers(0, 6) | st.integers(0, 10**7)
answers = st.sampled_from(["a", "b", "c", "", "junk"])


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    return Runtime(roots=[tmp_path_factory.mktemp("comparison")])


def write(files, rows, name="pairs.csv", header="actual,new,old"):
    (files.roots[0] / name).write_text("\n".join([header, *map(",".join, rows)]))


def call(files, **options):
    result = files.call(TOOL, REQUEST | options)
    Draft202012Validator(files.spec(TOOL).output_schema).validate({"result": result})
    return result


@pytest.mark.parametrize(
    ("cells", "interval"),
    [
        ((36, 12, 2, 0), (0.0569, 0.3404)),
        ((20, 12, 2, 16), (0.0562, 0.3292)),
        ((18, 12, 2, 18), (0.0562, 0.3290)),
        ((36, 14, 0, 0), (0.1528, 0.4167)),
        ((35, 14, 0, 1), (0.1461, 0.4175)),
        ((18, 14, 0, 18), (0.1441, 0.3963)),
        ((2, 97, 1, 0), (0.8721, 0.9854)),
        ((1, 97, 1, 1), (0.8736, 0.9850)),
        ((0, 29, 1, 0), (0.6666, 0.9882)),
        ((2, 98, 0, 0), (0.9178, 0.9945)),
        ((1, 98, 0, 1), (0.9171, 0.9916)),
        ((0, 30, 0, 0), (0.8395, 1)),
        ((54, 0, 0, 0), (-0.0664, 0.0664)),
        ((53, 0, 0, 1), (-0.0729, 0.0729)),
        ((30, 0, 0, 24), (-0.0358, 0.0358)),
        ((27, 0, 0, 27), (-0.0351, 0.0351)),
    ],
)
def test_the_interval_is_method_10_in_table_iii_of_newcombe_1998(cells, interval):
    assert paired_interval(*cells) == pytest.approx(interval, abs=1e-4)


@given(st.tuples(counts, counts, counts, counts).filter(any))
def test_the_interval_holds_the_difference_and_mirrors_when_the_models_swap(cells):
    both, fixed, broken, neither = cells
    low, high = paired_interval(*cells)
    assert -1 <= low <= (fixed - broken) / sum(cells) <= high <= 1
    assert low < high
    assert paired_interval(both, broken, fixed, neither) == pytest.approx([-high, -low], abs=1e-12)


@given(st.tuples(*[st.integers(1, 40)] * 4))
def test_uncorrelated_models_get_the_unpaired_interval_of_statsmodels(odds):
    right, wrong, old_right, old_wrong = odds
    cells = both, fixed, broken, _ = (
        right * old_right,
        right * old_wrong,
        wrong * old_right,
        wrong * old_wrong,
    )
    unpaired = confint_proportions_2indep(both + fixed, sum(cells), both + broken, sum(cells), "newcomb")
    assert paired_interval(*cells) == pytest.approx(unpaired, abs=1e-12)


def test_the_p_value_is_the_exact_fraction():
    sizes = [*range(30), 101, 400]
    for fixed in sizes:
        for broken in sizes:
            tosses = fixed + broken
            tail = sum(comb(tosses, heads) for heads in range(min(fixed, broken) + 1))
            exact = float(min(1, Fraction(2 * tail, 2**tosses)))
            assert mcnemar(fixed, broken) == pytest.approx(exact, rel=1e-13, abs=0)


@pytest.mark.parametrize("tosses", [1_000_000, 1_000_001, 10**8])
@pytest.mark.parametrize("deviations", [0.002, 1, 1.96, 10, 36])
def test_the_p_value_keeps_its_digits_at_a_million_disagreements_and_more(tosses, deviations):
    fewer = int(tosses / 2 - deviations * tosses**0.5 / 2)
    expected = 2 * binom.cdf(fewer, tosses, 0.5)
    assert mcnemar(tosses - fewer, fewer) == pytest.approx(expected, rel=1e-9, abs=0)


def test_a_p_value_too_small_for_a_double_is_zero():
    assert mcnemar(990, 0) == pytest.approx(2.0**-989, rel=1e-12, abs=0)
    assert mcnemar(1100, 0) == mcnemar(1_000_000, 3) == 0


@settings(max_examples=15)
@given(st.lists(st.tuples(st.sampled_from("abc"), answers, answers), max_size=40), st.randoms())
def test_a_file_in_any_order_agrees_with_scikit_learn_and_statsmodels(files, rows, random):
    rows = [("a", "a", "a"), *rows]
    write(files, rows)
    result = call(files)
    actual, new, old = zip(*rows, strict=True)
    for counted in [result, *result["classes"]]:
        pairs = [(n == a, o == a) for a, n, o in rows if a == counted.get("label", a)]
        assert [counted[name] for name in ("bothRight", "fixed", "broken", "neitherRight", "total")] == [
            *map(pairs.count, [(True, True), (True, False), (False, True), (False, False)]),
            len(pairs),
        ]
    assert [counted["label"] for counted in result["classes"]] == sorted(set(actual))
    assert (result["rejected"], result["baselineRejected"]) == (new.count(""), old.count(""))
    accuracies = [accuracy_score(actual, new), accuracy_score(actual, old)]
    assert [result["accuracy"]["value"], result["baselineAccuracy"]["value"]] == pytest.approx(accuracies)
    assert result["difference"]["value"] == pytest.approx(accuracies[0] - accuracies[1])
    table = [[result["bothRight"], result["fixed"]], [result["broken"], result["neitherRight"]]]
    assert result["difference"]["interval"] == paired_interval(*table[0], *table[1])
    assert result["pValue"] == pytest.approx(statsmodels_mcnemar(table, exact=True).pvalue)
    random.shuffle(rows)
    write(files, rows)
    assert call(files) == result


@pytest.mark.parametrize(("missing_as", "total", "fixed"), [("skipped", 2, 1), ("rejected", 3, 2)])
def test_a_baseline_in_another_file_is_paired_by_id(files, missing_as, total, fixed):
    write(files, ["1aa", "2bb", "3bb"], header="id,actual,new")
    write(files, ["2a", "1a"], "old.csv", "id,old")
    joined = {"id": "id", "baselinePath": "old.csv"}
    assert refusal(files, TOOL, REQUEST | joined).path == "/missingAs"
    result = call(files, **joined, missingAs=missing_as)
    assert (result["total"], result["bothRight"], result["fixed"]) == (total, 1, fixed)


def test_files_with_no_sample_in_common_are_refused(files):
    write(files, ["1aa"], header="id,actual,new")
    write(files, ["2a"], "old.csv", "id,old")
    request = REQUEST | {"id": "id", "baselinePath": "old.csv", "missingAs": "skipped"}
    assert refusal(files, TOOL, request).code == "invalid_input"


def test_of_too_many_classes_those_that_lost_the_most_are_kept():
    labels = [f"class {index}" for index in range(2000)]
    outcomes = [(index, False, True, index + 1) for index in range(len(labels))]
    result = compare(
        {"labels": labels, "outcomes": outcomes, "rejected": 0, "baselineRejected": 0, "provenance": {}}
    )
    kept = [counted["label"] for counted in result["classes"]]
    assert MAX_RESULT_CHARACTERS / 2 < len(json.dumps(result)) <= MAX_RESULT_CHARACTERS
    assert kept == labels[::-1][: len(labels) - result["omitted"]["classes"]]
    assert result["broken"] == sum(range(2001))
