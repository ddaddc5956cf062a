import pytest


def with_numbers(*cells):
    return [["actual", "predicted", "n"], *(["a", "a", cell] for cell in cells)]


@pytest.mark.parametrize(
    ("field", "cells", "total"),
    [
        ("weight", ["0,5", " 1,250 ", "1e-1", "-0"], 1.85),
        ("weight", ["1.250", "2"], 3.25),
        ("weight", ["2", "3"], 5),
        ("count", ["2.0", "3,0", "1e3", "0"], 1005),
        ("count", ["9007199254740993", "9223372036854775807"], "9232379236109516800"),
        ("count", ["9223372036854775807"] * 3, "27670116110564327421"),
    ],
)
def test_numbers_as_people_write_them(folder, field, cells, total):
    found = folder.report(with_numbers(*cells), **{field: "n"})["total"]
    assert (found, type(found)) == (pytest.approx(total), type(total))


def test_semicolons_show_that_a_comma_is_decimal(folder):
    assert folder.report("actual;predicted;n\na;a;1,250\n", weight="n")["total"] == 1.25


@pytest.mark.parametrize(
    ("tool", "field", "cell"),
    [
        *(("report", "weight", cell) for cell in ("", "-1", "NaN", "inf", "1e400", "x", "1,250", "1,250.5")),
        *(("report", "count", cell) for cell in ("1.5", "-1", "1,000", "1.000", "1e30", "true")),
        *(("confidence", "confidence", cell) for cell in ("", "90", "90%", "-0.1", "NaN")),
        *(("thresholds", "score", cell) for cell in ("", "NA", "-inf")),
    ],
)
def test_a_cell_that_does_not_fit_is_refused_with_its_row(folder, tool, field, cell):
    extra = {"positive": "a"} if tool == "thresholds" else {}
    error = folder.refusal(with_numbers("1", cell, "1"), tool=tool, **{field: "n"}, **extra)
    assert (error.code, error.path, "in row 2," in error.message) == ("bad_file", f"/{field}", True)


def test_a_point_among_decimal_commas_may_group_thousands(folder):
    assert "in row 2," in folder.refusal(with_numbers("0,5", "1.250"), weight="n").message


def test_a_sample_that_is_not_scored_needs_no_number(folder):
    rows = [*with_numbers("1"), ["", "a", "n/a"], ["a", "", "n/a"]]
    assert folder.call("confidence", rows, confidence="n")["rejected"] == 1


def test_weights_past_the_safe_range_are_refused(folder):
    assert folder.refusal(with_numbers("1e308", "1e308"), weight="n").code == "unsafe_output"
    assert folder.refusal(weight="n", count="n").code == "invalid_input"


def test_weights_of_zero_leave_everything_undefined(folder):
    report = folder.report(with_numbers("0"), weight="n", by="actual")
    assert report["accuracy"]["value"] is report["slices"][0]["accuracy"]["value"] is None
