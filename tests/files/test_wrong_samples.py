import json

import pytest

ROWS = "actual,predicted\na,a\na,B\n,a\nb,a\nb,what\nb,\na,skip\nb,b\n"


@pytest.mark.parametrize(
    ("input", "rows"),
    [
        ({}, [2, 4, 5]),
        ({"actualLabel": "b"}, [4, 5]),
        ({"predictedLabel": "b"}, [2]),
        ({"actualLabel": "B", "predictedLabel": "b"}, [8]),
        ({"predictedLabel": "(unknown)"}, [5]),
        ({"predictedLabel": "what"}, [5]),
        ({"predictedLabel": "(rejected)"}, [6, 7]),
        ({"predictedLabel": "skip"}, [7]),
        ({"actualLabel": "a", "predictedLabel": "(unknown)"}, []),
    ],
)
def test_the_samples_are_those_of_the_named_cells(folder, input, rows):
    page = folder.call("errors", ROWS, rejectLabels=["skip"], **input)
    assert (page["total"], [sample["row"] for sample in page["samples"]]) == (len(rows), rows)


def test_a_label_that_is_nowhere_is_refused(folder):
    assert folder.refusal(ROWS, tool="errors", predictedLabel="c").path == "/predictedLabel"
    assert folder.refusal(tool="errors", show=["actual", "txt"]).path == "/show/1"


def test_errors_at_the_end_of_a_sorted_file_are_found(folder):
    content = "actual,predicted\n" + "a,a\n" * 300_000 + "a,x\n" * 5000
    page = folder.call("errors", content, limit=2.0, offset=1)
    assert ([sample["row"] for sample in page["samples"]], page["nextOffset"]) == ([300_002, 300_003], 3)


def test_pages_of_long_text_fit_and_lose_no_sample(folder):
    rows = [["actual", "predicted", "text"], ["a", "a", ""], *(["a", "x", "長" * 5000] for _ in range(9))]
    folder.write("data.csv", rows)
    seen, offset = [], 0
    while offset is not None:
        page = folder.call("errors", show=["text"], offset=offset)
        assert page["samples"]
        assert len(json.dumps(page)) <= 40_000
        seen += [sample["row"] for sample in page["samples"]]
        offset = page.get("nextOffset")
    assert seen == list(range(2, 11))
