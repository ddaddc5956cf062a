import pytest


def pairs(*rows):
    return [["actual", "predicted"], *rows]


@pytest.mark.parametrize(
    ("label", "answer"),
    [
        ("pass", "PASS."),
        ("pass", "ｐａｓｓ"),
        ("1", "1.0"),
        ("-2.0", "-2"),
        ("1", "１．０"),
        ("Straße", "STRASSE"),
        ("οδός", "ΟΔΌΣ"),
        ("ガ", "ｶﾞ"),
        ("是", "是。"),
        ("été", "E\u0301TE\u0301"),
    ],
)
def test_an_alike_prediction_counts_as_the_class_and_is_listed(folder, label, answer):
    report = folder.report(pairs([label, answer], [label, label]))
    assert (report["correct"], report["merged"][0]["to"]) == (2, label)
    assert folder.report(labelMatching="exact")["correct"] == 1


@pytest.mark.parametrize(
    ("label", "answer"), [("1.1", "1.10"), ("1", "01"), ("v1", "v1.0"), ("a", "a!"), ("e", "é")]
)
def test_other_differences_matter(folder, label, answer):
    report = folder.report(pairs([label, answer], [label, label]))
    assert report["unknownPredictions"] == [{"value": answer, "count": 1}]


def test_outer_white_space_and_normal_form_never_matter(folder):
    rows = pairs(["\xa0é\t", "e\u0301\n"], ["e\u0301", "\u3000é"])
    report = folder.report(rows, labelMatching="exact", labels=[" e\u0301"])
    assert (report["labels"], report["correct"], report["merged"]) == (["é"], 2, [])


def test_a_prediction_alike_to_two_classes_is_neither(folder):
    report = folder.report(pairs(["us", "us"], ["US", "Us"]), labels=["us", "US"])
    assert report["unknownPredictions"] == [{"value": "Us", "count": 1}]


def test_loose_matching_keeps_the_given_spelling_or_else_the_commonest(folder):
    rows = pairs(["Dog", "dog"], ["Dog", "Dog"], ["dog", "DOG"])
    report = folder.report(rows, labelMatching="loose")
    assert report["labels"] == ["Dog"]
    assert report["merged"] == [
        {"from": "dog", "to": "Dog", "count": 2},
        {"from": "DOG", "to": "Dog", "count": 1},
    ]
    assert folder.report(labelMatching="loose", labels=["DOG"])["matrix"] == [[3]]
    assert folder.refusal(labels=["dog"]).code == "ambiguous_labels"


def test_reject_labels_match_as_classes_do_and_win_over_them(folder):
    report = folder.report(pairs(["a", "Unsure."], ["a", "a"], ["b", "b"]), rejectLabels=["unsure", "b"])
    assert (report["correct"], report["rejected"], len(report["classes"])) == (1, 2, 2)


def test_rename_applies_once_and_first(folder):
    rename = [
        {"from": "a", "to": "b"},
        {"from": "b", "to": "a"},
        {"from": "?", "to": "NA"},
        {"from": "", "to": "a"},
    ]
    report = folder.report(
        pairs(["a", "a"], ["a", "b"], ["b", ""], ["?", "a"]), rename=rename, missingLabels=["NA"]
    )
    assert (report["matrix"], report["accounting"]["unlabelled"]) == ([[1, 0], [1, 1]], 1)


def test_the_added_labels_never_take_a_classes_name(folder):
    report = folder.report(pairs(["(unknown)", "x"], ["(rejected)", ""], ["((rejected))", "(unknown)"]))
    assert (report["unknownLabel"], report["rejectLabel"]) == ("((unknown))", "(((rejected)))")


def test_numbers_sort_as_numbers(folder):
    assert folder.report(pairs(*([n, n] for n in ("10", "9", "-1", "2.5"))))["labels"] == [
        "-1",
        "2.5",
        "9",
        "10",
    ]


@pytest.mark.parametrize(
    ("rows", "input", "code", "path"),
    [
        ([["n/A", "a"]], {}, "ambiguous_labels", "/actual"),
        ([["1", "1"], ["1.0", "1"]], {}, "ambiguous_labels", "/actual"),
        ([["Cat", "cat"]], {"labels": ["cat"]}, "invalid_input", "/labels"),
        ([["a", "a"]], {"labels": ["a", "a "]}, "invalid_input", "/labels/1"),
        ([["a", "a"]], {"labels": ["a", " "]}, "invalid_input", "/labels/1"),
        ([["a", "a"]], {"ordinal": True}, "invalid_input", "/labels"),
        ([["a", "a"]], {"unknownAs": "rejected"}, "invalid_input", "/labels"),
        (
            [["a", "a"]],
            {"rename": [{"from": "a", "to": to} for to in "bc"]},
            "invalid_input",
            "/rename/1/from",
        ),
        ([["yes", "1"], ["no", ""]], {}, "invalid_input", "/predicted"),
        ([["", "a"]], {}, "invalid_input", "/actual"),
        ([[n, n] for n in range(10_001)], {}, "limit_exceeded", "/actual"),
    ],
)
def test_refusals(folder, rows, input, code, path):
    error = folder.refusal(pairs(*rows), **input)
    assert (error.code, error.path) == (code, path)


def test_a_model_that_always_abstains_gets_a_report(folder):
    assert folder.report(pairs(["a", ""]))["answered"]["accuracy"]["value"] is None


def test_names_and_labels_stay_data_in_sql(folder):
    text = 'x\'); DROP TABLE coded; -- "{}" $1 ? \\'
    rows = [[text, "predicted"], [text + "a", "old"], ["b", text]]
    rename = [{"from": "old", "to": text + "a"}]
    report = folder.report(rows, actual=text, by=text, rename=rename, rejectLabels=[text, "\0"])
    assert (report["correct"], report["rejected"]) == (1, 1)
    assert folder.call("errors", actual=text, rename=rename, predictedLabel=text, show=[text])["total"] == 1


@pytest.mark.parametrize(("rows", "length"), [(1, 8193), (1000, 5000)])
def test_a_column_of_long_texts_is_no_truth(folder, rows, length):
    table = [["actual", "predicted"], *([f"{row:x<{length}}", "a"] for row in range(rows))]
    error = folder.refusal(table)
    assert (error.code, error.path) == ("limit_exceeded", "/actual")


@pytest.mark.parametrize(
    ("last_rows", "total"),
    [("Grand Total,,5", "Grand Total"), ('"TOTAL:",Total,5\r\n,,\n\n', "TOTAL:"), ("7,Sum,5", "7")],
)
def test_a_row_of_totals_does_not_become_a_class(folder, last_rows, total):
    content = "actual,predicted,n\na,a,3\na,b,2\n" + last_rows
    error = folder.refusal(content, count="n")
    assert (error.code, f'missingLabels: ["{total}"]' in error.message) == ("ambiguous_labels", True)
    assert folder.report(count="n", missingLabels=[total])["accuracy"]["value"] == 0.6
    assert folder.report(count="n", labels=["a", total])["total"] == 10


@pytest.mark.parametrize(
    "rows", ["total,date,1\ntotal,total,1", "date,date,1\ntotal,date,1", "date,date,\ntotal,,"]
)
def test_total_may_be_a_class(folder, rows):
    assert "total" in folder.report("actual,predicted,n\n" + rows)["labels"]
