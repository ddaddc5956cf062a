import gzip
import json

import pytest

RECORDS = [{"actual": "é", "predicted": "é"}, {"actual": "b", "predicted": "é"}]
LINES = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS)
MANY = [{"actual": 1, "predicted": 1}] * 30_000


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.ndjson", LINES),
        ("a.jsonl", "\n" + LINES.replace("\n", "\r\n\r\n")),
        ("a.jsonl", LINES.replace("\n", "\r")),
        ("a.jsonl", LINES.encode("utf-8-sig")),
        ("a.jsonl", LINES.encode("utf-16")),
        ("a.jsonl", LINES.encode("cp1252")),
        ("a.jsonl", json.dumps(RECORDS)),
        ("a.jsonl.gz", gzip.compress(LINES.encode(), mtime=0)),
        ("a.json", LINES),
        ("a.json", json.dumps(RECORDS, indent=2).encode("utf-8-sig")),
        ("a.json.gz", gzip.compress(json.dumps(RECORDS).encode(), mtime=0)),
    ],
    ids=lambda value: str(value)[:30],
)
def test_each_form_gives_the_clean_result(folder, name, content):
    report = folder.report(content, name)
    assert (report["labels"], report["matrix"]) == (["b", "é"], [[0, 1], [0, 1]])


def test_a_type_may_change_late_in_the_file(folder):
    late = [{"actual": "1", "predicted": value} for value in (1.0, "1", True, [1], {"a": 1}, None)] + [
        {"actual": 1}
    ]
    report = folder.report(MANY + late, "a.jsonl")
    assert (report["correct"], report["wrong"], report["rejected"]) == (30_002, 3, 2)
    assert [entry["value"] for entry in report["unknownPredictions"]] == ["[1]", "true", '{"a":1}']


def test_a_field_may_first_appear_late_in_the_file(folder):
    records = [*MANY, {"actual": 1, "output": {"La/bel": 1}}]
    assert folder.report(records, "a.jsonl", predicted="OUTPUT.la/bel")["correct"] == 1
    names = [column["name"] for column in folder.call("describe", name="a.jsonl")["columns"]]
    assert names == ["actual", "predicted", "output.La/bel"]


def test_a_nested_field_is_empty_where_its_record_is_something_else(folder):
    records = [{"actual": "a", "out": out} for out in ({"label": "a"}, "timed out", None, {})]
    report = folder.report(records, "a.jsonl", predicted="out.label", by="out")
    assert (report["correct"], report["rejected"]) == (1, 3)
    assert "timed out" in [entry["value"] for entry in report["slices"]]


@pytest.mark.parametrize(
    ("actual", "predicted"), [("label", "Label"), ("a.b", "it's"), ("", '"'), ("$", "*"), ("0", "a[0]")]
)
def test_any_key_is_a_column(folder, actual, predicted):
    records = [
        {actual: "x", predicted: "x", "in": {actual: "x", predicted: "y"}},
        {actual: "y", predicted: "x"},
    ]
    assert folder.report(records, "a.jsonl", actual=actual, predicted=predicted)["matrix"] == [[1, 0], [1, 0]]
    assert folder.report(name="a.jsonl", actual=actual, predicted=f"in.{actual}")["correct"] == 1
    assert folder.call("describe", name="a.jsonl")["rows"] == 2


def test_naming_a_record_lists_its_fields(folder):
    error = folder.refusal([{"actual": 1, "predicted": {"label": 1}}], "a.jsonl")
    assert (error.path, '"predicted.label"' in error.message) == ("/predicted", True)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.jsonl", LINES + '\n{"actual": "a", "pre', "line 4 is not complete JSON"),
        ("a.jsonl", '{"actual": 1, "predicted": NaN}\n' * 300 + "{", "line 301 is not complete JSON"),
        ("a.jsonl", LINES + "5\n", "line 3 is not a record"),
        ("a.jsonl", LINES * 200 + "[]\n", "line 401 is not a record"),
        ("a.jsonl", '{"actual": 1, "actual": 2, "predicted": 1}\n', "duplicate key"),
        ("a.json", json.dumps(RECORDS, indent=1)[:-2] + ",", "line 9 is not complete JSON"),
        ("a.json", json.dumps(RECORDS) + "\n" + json.dumps(RECORDS), "line 2"),
        ("a.json", json.dumps({"data": RECORDS}), "wanted an array of records"),
        ("a.json", "[1, 2]", "not records"),
        ("a.json", "[]", "no records"),
        ("a.json", "[" * 100_000 + "]" * 100_000, "nested too deep"),
        ("a.jsonl", '{"a":' * 100_000 + "1" + "}" * 100_000, "nested too deep"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_malformed_file_is_refused_with_the_cause(folder, name, content, cause):
    error = folder.refusal(content, name)
    assert error.code == "bad_file"
    assert cause in error.message


def test_a_field_that_a_whole_shard_leaves_out_is_empty(folder):
    folder.write("0.jsonl", [{"actual": "a"}])
    folder.write("1.jsonl", [{"actual": "a", "out": {"label": "a"}}])
    folder.write("2.jsonl", [{"Actual": "a"}])
    report = folder.report(name="*.jsonl", predicted="out.label")
    assert (report["correct"], report["rejected"]) == (1, 2)
    columns = folder.call("describe", name="*.jsonl")["columns"]
    assert [(column["name"], column["empty"]) for column in columns] == [("actual", 0), ("out.label", 2)]
    assert folder.refusal(name="*.jsonl").path == "/predicted"


def test_a_record_with_many_nested_fields_is_described(folder):
    records = [{"scores": {f"class {n}": row * n for n in range(300)}} for row in range(3000)]
    assert folder.call("describe", records, "a.jsonl")["rows"] == 3000
