import duckdb


def write(folder, name, query):
    (folder.path / name).parent.mkdir(exist_ok=True)
    duckdb.execute(f"COPY ({query}) TO '{folder.path / name}' (FORMAT parquet)")
    return name


def test_a_value_stands_for_its_json_text(folder):
    rows = "VALUES (true, {'l': 'true'}, 2, 2.0::DOUBLE), (false, NULL, 3, 2.0), (NULL, NULL, NULL, NULL)"
    name = write(folder, "a.parquet", f"FROM ({rows}) t(truth, out, number, real)")
    report = folder.report(name=name, actual="truth", predicted="out.l")
    assert report["labels"] == ["false", "true", "(rejected)"]
    assert report["accounting"] == {"read": 3, "scored": 2, "unlabelled": 1, "unmatched": 0, "missing": 0}
    merged = folder.report(name=name, actual="number", predicted="real")["merged"]
    assert merged == [{"from": "2.0", "to": "2", "count": 2}]


def test_a_32_bit_confidence_is_the_number_that_was_written(folder):
    name = write(folder, "a.parquet", "SELECT 'a' actual, 'a' predicted, 0.7::FLOAT AS p, 0.7::DOUBLE AS q")
    for column in "pq":
        assert folder.call("confidence", name=name, confidence=column)["bins"][7]["count"] == 1


def test_a_folder_name_is_no_column(folder):
    name = write(folder, "actual=b/a.parquet", "SELECT 'a' actual, 'a' predicted")
    assert folder.report(name=name)["labels"] == ["a"]


def test_a_damaged_file_is_refused(folder):
    name = write(folder, "a.parquet", "SELECT range % 7 AS actual, range AS predicted FROM range(9000)")
    content = (folder.path / name).read_bytes()
    for damaged in (content[:-9], content[:4] + bytes(200) + content[204:], b"actual,predicted\na,a\n"):
        assert folder.refusal(damaged, name).code == "bad_file"


def test_bytes_are_text_where_they_can_be(folder):
    name = write(folder, "a.parquet", r"SELECT encode('é') actual, 'é' predicted, '\xFF'::BLOB image")
    assert folder.report(name=name)["correct"] == 1
    assert folder.call("describe", name=name)["columns"][2]["top"][0]["value"].startswith("md5:")


def test_names_that_differ_only_in_case_stay_apart(folder):
    name = write(folder, "a.parquet", "SELECT 'a' AS label, 'b' AS lxbel, [1] AS l, {'x': {'y': 1}} AS s")
    folder.write(name, (folder.path / name).read_bytes().replace(b"lxbel", b"Label"))
    columns = folder.call("describe", name=name)["columns"]
    assert [column["name"] for column in columns] == ["label", "Label", "l", "s.x.y"]
    assert folder.report(name=name, actual="Label", predicted="Label")["labels"] == ["b"]


def test_not_a_number_is_spelt_as_in_json(folder):
    rows = "VALUES (1.0::DOUBLE, 1.0::FLOAT), ('NaN', 1.0), (1.0, 'NaN')"
    name = write(folder, "a.parquet", f"FROM ({rows}) t(actual, predicted)")
    report = folder.report(name=name, missingLabels=["NaN"])
    assert (report["correct"], report["rejected"], report["accounting"]["unlabelled"]) == (1, 1, 1)
