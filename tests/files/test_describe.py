import json


def test_counts_are_exact_and_ties_go_by_value(folder):
    rows = [["id", "label", "label"], *([n, ["b", " a", "a", "b", " "][n % 5], ""] for n in range(20))]
    assert folder.call("describe", rows)["columns"] == [
        {
            "name": "id",
            "distinct": 20,
            "empty": 0,
            "range": [0, 19],
            "top": [{"value": v, "count": 1} for v in ("0", "1", "10")],
        },
        {"name": "label", "distinct": 2, "empty": 4, "top": [{"value": v, "count": 8} for v in "ab"]},
        {"name": "label", "distinct": 0, "empty": 20, "top": []},
    ]


def test_a_header_alone_has_no_rows(folder):
    described = folder.call("describe", "a,b\n")
    assert (described["rows"], [column["name"] for column in described["columns"]]) == (0, ["a", "b"])


def test_a_wide_file_loses_values_before_it_loses_columns(folder):
    for width, lost in [(200, {"top"}), (1500, {"top", "columns"})]:
        rows = [[f"column {n}" for n in range(width)], *([f"value {row // 2}"] * width for row in range(24))]
        described = folder.call("describe", rows)
        assert len(json.dumps(described)) <= 40_000
        assert set(described["omitted"]) == lost
        assert len(described["columns"]) + described["omitted"].get("columns", 0) == width


def test_only_a_column_of_safe_numbers_has_a_range(folder):
    columns = folder.call("describe", "a,b,c,d\n-0.5,1,1,1\n,x,1e20,NaN\n")["columns"]
    assert [column.get("range") for column in columns] == [[-0.5, -0.5], None, None, None]
