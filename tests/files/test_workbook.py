import sys

import openpyxl
import pytest

TABLE = [["actual", "predicted"], [1, 1.0], [True, "TRUE"], [], [1, "#N/A"], ["two\nlines", None]]


def save(folder, name="a.xlsx", **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(folder.path / name)
    return name


def test_the_only_filled_sheet_is_read(folder):
    report = folder.report(name=save(folder, Data=[[], ["Title"], [], *([None, *row] for row in TABLE)]))
    assert report["labels"] == ["1", "true", "two\nlines", "(unknown)", "(rejected)"]
    assert (report["correct"], report["unknownPredictions"]) == (2, [{"value": "#N/A", "count": 1}])
    assert report["readAs"] == {"format": "xlsx", "sheet": "Data", "headerLine": 4}


def test_several_filled_sheets_need_a_name(folder):
    name = save(folder, Notes=[["Read me"]], Data=TABLE)
    error = folder.refusal(name=name)
    assert (error.code, error.path, '"Notes", "Data"' in error.message) == ("invalid_input", "/sheet", True)
    assert 'Did you mean "Data"?' in folder.refusal(name=name, sheet="Dta").message
    assert folder.report(name=name, sheet="data")["total"] == 4


def test_a_joined_workbook_need_not_have_the_named_sheet(folder):
    name = save(folder, Notes=[["Read me"]], Run=[["id", "predicted"], [1, "a"]])
    truth = save(folder, "truth.xlsx", Gold=[["id", "actual"], [1, "a"]])
    assert folder.report(name=name, sheet="Run", actualPath=truth, id="id")["correct"] == 1


def test_an_empty_or_damaged_workbook_is_refused(folder):
    assert "every sheet is empty" in folder.refusal(name=save(folder)).message
    assert folder.refusal("actual,predicted\na,a\n", "a.xlsx").code == "bad_file"


@pytest.mark.skipif(sys.platform != "linux", reason="memory is capped only on Linux")
@pytest.mark.parametrize("corner", ["XFD1048576", "ZZ100000"])
def test_a_small_workbook_that_claims_gigabytes_of_cells_is_refused(folder, corner):
    book = openpyxl.Workbook()
    book.active["A1"], book.active[corner] = "actual", "far"
    book.save(folder.path / "a.xlsx")
    assert folder.refusal(name="a.xlsx").code == "limit_exceeded"
