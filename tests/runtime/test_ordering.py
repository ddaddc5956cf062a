import pytest

from confusion_tools.runtime.ordering import sorted_labels


@pytest.mark.parametrize(
    "labels",
    [
        [],
        ["-1", ".5", "2.", "+3", "9", "10", "1e2", "1e400", "1E401"],
        ["01", "1", "1.0", "1.1", "1.10"],
        ["9007199254740992.5", "09007199254740993"],
        ["10", "9", "a"],
        ["10", "9", "NaN"],
        ["1_000", "2"],
        ["10", "9\n"],
        ["10", "٩"],
        ["", "B", "a", "é", "\uffff", "😀"],
        ["1" * 500_000 + "x", "2"],
    ],
    ids=lambda labels: " ".join(labels)[:30],
)
def test_numbers_go_in_numeric_order_and_all_else_by_code_point(labels):
    assert sorted_labels(labels[::-1]) == sorted_labels(set(labels)) == labels
