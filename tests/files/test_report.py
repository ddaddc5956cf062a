import json
import random
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

HEADER = ["actual", "predicted", "w", "site"]
samples = st.lists(
    st.tuples(
        st.sampled_from(["a", "b", "c", ""]),
        st.sampled_from(["a", "b", "c", "B.", "junk", ""]),
        st.integers(0, 40).map(lambda quarters: quarters / 4),
        st.sampled_from(["x", "y", ""]),
    )
).map(lambda rows: [("a", "a", 1.0, "x"), *rows])


@settings(max_examples=25)
@given(samples, st.booleans(), st.randoms(use_true_random=False))
def test_the_report_is_that_of_the_table_counted_by_hand(folder, rows, weighted, shuffler):
    classes = sorted({row[0] for row in rows} - {""})
    cells, hits, totals = Counter(), Counter(), Counter()
    for actual, predicted, weight, site in rows:
        column = predicted.lower().rstrip(".")
        column = column if column in classes else "(unknown)" if column else "(rejected)"
        if actual:
            amount = weight if weighted else 1
            cells[actual, column] += amount
            totals[site or None] += amount
            hits[site or None] += amount * (actual == column)
    labels = classes + [name for name in ("(unknown)", "(rejected)") if name in {key[1] for key in cells}]
    options = {"by": "site"} | ({"weight": "w"} if weighted else {})
    report = folder.report([HEADER, *rows], **options)
    assert report["labels"] == labels
    assert report["matrix"] == [[cells[actual, predicted] for predicted in labels] for actual in labels]
    assert {entry["value"]: entry["accuracy"]["value"] for entry in report["slices"]} == {
        site: hits[site] / total if total else None for site, total in totals.items()
    }

    table = {key: report[key] for key in ("matrix", "labels", "rejectLabel", "unknownLabel") if key in report}
    kind = "weights" if weighted else "counts"
    from_table = folder.runtime.call("confusion_report", table | {"rowsAre": "actual", "cells": kind})
    assert from_table == {key: report[key] for key in from_table}
    assert folder.report([HEADER, *shuffler.sample(rows, len(rows))], **options) == report


def test_counts_give_the_report_of_the_rows_that_they_stand_for(folder):
    groups = [("a", "a", 3), ("a", "A.", 2), ("b", "junk", 4), ("b", "", 1)]
    grouped = folder.report([HEADER[:3], *groups], count="w", by="actual")
    single = folder.report([HEADER[:2], *(row[:2] for row in groups for _ in range(row[2]))], by="actual")
    assert (grouped.pop("accounting")["read"], single.pop("accounting")["read"]) == (4, 10)
    assert grouped == single


def test_slices_of_equal_accuracy_go_by_value(folder):
    rows = [HEADER, *(["a", "a", 1, site] for site in ("10", "", "9", " 9")), ["a", "", 1, "11"]]
    assert [entry["value"] for entry in folder.report(rows, by="site")["slices"]] == ["11", "9", "10", None]


@pytest.mark.parametrize("size", [70, 100, 129, 10_000])
def test_a_summary_fits_and_keeps_the_worst_classes(folder, size):
    rows = [HEADER[:2], *([f"類{n}", f"類{n}"] for n in range(size)), ["類7", "類8"], ["類7", "類8"]]
    report = folder.report(rows)
    assert len(json.dumps(report)) <= 40_000
    assert report["omitted"]["matrix"] == report["omitted"]["labels"] == size
    assert len(report["classes"]) + report["omitted"].get("classes", 0) == size
    assert ({entry["label"] for entry in report["classes"][:2]} == {"類7", "類8"}) == (size > 70)
    assert report["macro"]["recall"]["value"] == pytest.approx(1 - 2 / 3 / size)


def test_full_detail_keeps_every_class_and_slice(folder):
    rows = [HEADER, *([n, n, 1, n] for n in range(200))]
    report = folder.report(rows, detail="full", by="site")
    assert [len(report[key]) for key in ("labels", "classes", "slices")] == [200] * 3
    assert report["omitted"] == {"matrix": 200}


def test_long_free_text_and_many_slices_share_the_room(folder):
    noise = random.Random(1)
    rows = [
        ["a", "a", 1, "best"],
        *(["a", f"{noise.random()}😀" * 100, 1, f"{n}😀" * 90] for n in range(900)),
    ]
    report = folder.report([HEADER, *rows], by="site")
    assert len(json.dumps(report)) <= 40_000
    for name, size in [("slices", 901), ("unknownPredictions", 900)]:
        assert 0 < len(report[name]) == size - report["omitted"][name]
    assert (report["wrong"], len(report["classes"])) == (900, 1)


def test_cells_are_the_same_when_fetched_in_batches(folder, monkeypatch):
    whole = folder.report([HEADER[:2], *([n % 7, n % 5] for n in range(100))])
    monkeypatch.setattr("confusion_tools.files.report._CELLS_AT_ONCE", 10)
    assert folder.report() == whole
