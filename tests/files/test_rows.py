import pytest

TRUTH = "id,actual,site,w\n1,a,x,1\n2,b,x,2\n3,a,y,3\n4,,y,4\n5,c,y,5\n"
ANSWERS = [
    {"id": 3, "predicted": "c"},
    {"id": "1 ", "predicted": "a"},
    {"id": 4},
    {"id": 9},
    {"id": 2, "predicted": "b"},
    {},
]


@pytest.fixture
def joined(folder):
    folder.write("a.jsonl", ANSWERS)
    return {"name": "a.jsonl", "actualPath": folder.write("truth.csv", TRUTH), "id": "id"}


def test_a_missing_sample_is_refused_until_its_fate_is_given(folder, joined):
    error = folder.refusal(**joined)
    assert (error.code, error.path) == ("invalid_input", "/missingAs")
    assert error.message.startswith('1 labelled sample(s) have no row in a joined file, such as the ids "5".')


@pytest.mark.parametrize(("fate", "total", "rejected"), [("skipped", 3, 0), ("rejected", 4, 1)])
def test_every_row_of_a_join_is_accounted_for(folder, joined, fate, total, rejected):
    report = folder.report(**joined, missingAs=fate, rename=[{"from": "", "to": ""}])
    assert report["accounting"] == {"read": 6, "scored": 3, "unlabelled": 1, "unmatched": 2, "missing": 1}
    assert (report["total"], report["wrong"], report["rejected"]) == (total, 1, rejected)
    assert report["unknownPredictions"] == []


def test_other_columns_may_stand_beside_the_truth(folder, joined):
    report = folder.report(**joined, missingAs="rejected", by="site", weight="w")
    assert [(entry["value"], entry["total"]) for entry in report["slices"]] == [("y", 8), ("x", 3)]
    page = folder.call("errors", **joined, missingAs="rejected", show=["site"])
    assert [(sample["row"], sample["id"], sample["values"]) for sample in page["samples"]] == [
        (1, "3", {"site": "y"})
    ]
    page = folder.call("errors", **joined, missingAs="rejected", predictedLabel="(rejected)")
    assert [(sample["row"], sample["id"]) for sample in page["samples"]] == [(None, "5")]


def test_a_bad_number_beside_the_truth_has_that_files_row(folder, joined):
    folder.write("truth.csv", TRUTH.replace("y,3", "y,-3"))
    assert (
        '"truth.csv": in row 3 (id "3")' in folder.refusal(**joined, missingAs="skipped", weight="w").message
    )


def test_a_missing_sample_cannot_be_weighed_by_its_missing_row(folder, joined):
    assert folder.refusal(**joined, missingAs="rejected", weight="id").code == "invalid_input"


def test_a_repeated_id_is_refused_in_any_file(folder, joined):
    error = folder.refusal("id,actual,predicted\n7,a,a\n\n,,\n8,a,a\n7,a,b\n", id="id")
    assert (error.code, '"7" is in row 1 and again in row 3' in error.message) == ("bad_file", True)
    folder.write("truth.csv", TRUTH + "1,a,x,1\n")
    assert folder.refusal(**joined).path == "/actualPath"


def test_ids_that_never_match_are_not_skipped_in_silence(folder, joined):
    folder.write("a.jsonl", [{"id": "001", "predicted": "a"}])
    error = folder.refusal(**joined, missingAs="skipped")
    assert (error.path, '"001"' in error.message) == ("/id", True)


@pytest.mark.parametrize(
    ("fate", "accounting", "outcomes"),
    [
        ("skipped", {"read": 6, "scored": 2, "unlabelled": 1, "unmatched": 3}, (2, 0, 1, 1, 0)),
        ("rejected", {"read": 6, "scored": 3, "unlabelled": 1, "unmatched": 2}, (4, 0, 2, 2, 0)),
    ],
)
def test_a_comparison_across_three_files(folder, joined, fate, accounting, outcomes):
    old = folder.write("old.csv", "id,predicted\n1,b\n3,a\n5,c\n8,a\n")
    result = folder.call("compare", **joined, baseline="predicted", baselinePath=old, missingAs=fate)
    assert result["accounting"] == accounting | {"missing": 2, "baselineUnmatched": 1}
    assert tuple(result[key] for key in ("total", "bothRight", "fixed", "broken", "neitherRight")) == outcomes


def test_a_missing_sample_is_below_every_threshold(folder, joined):
    folder.write("a.jsonl", [{"id": n, "s": s} for n, s in [(1, 0.9), (2, 0.5), (5, 0.1)]])
    result = folder.call("thresholds", **joined, score="s", positive="a", missingAs="rejected", minRecall=1)
    assert (result["rocAuc"]["value"], result["rejected"], result["chosen"]) == (0.5, 1, None)


def test_a_header_that_repeats_in_a_joined_file_is_refused(folder):
    folder.write("truth.csv", "id,actual\n1,a\nid,actual\n2,b\n")
    joined = {"id": "id", "actualPath": "truth.csv", "missingAs": "rejected"}
    error = folder.refusal("id,predicted\n1,a\n2,b\n", **joined)
    assert (error.path, "row 2 repeats the header" in error.message) == ("/actualPath", True)
