import json


def test_counts_are_exact_and_ties_go_by_value(folder):
    rows = [["id", "label", "label"], *([n, ["b", " a", "a", "b", " "][n % 5], ""] for n in range(20))]
    assert folder.call("describe", rows)["columns"] == [
        {
            "name": "id",
            "distinct": 20,
            "empty": 0,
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
