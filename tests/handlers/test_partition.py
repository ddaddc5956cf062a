from hypothesis import given
from hypothesis import strategies as st
from support import matrices, refusal, table

TOOL = "confusion_reject_column_partition"


@given(matrices(st.integers(0, 2**53 - 1) | st.floats(0, 1e15), st.integers(1, 6)), st.data())
def test_the_partition_loses_nothing(runtime, matrix, data):
    column = data.draw(st.integers(0, len(matrix) - 1))
    given_table = table(matrix, rejectLabel=f"c{column}")
    result = runtime.call(TOOL, given_table)
    for row, rejected in zip(result["accepted"], result["rejected"], strict=True):
        row.insert(column, rejected)
    result["predictedLabels"].insert(column, f"c{column}")
    assert repr(result["accepted"]) == repr(matrix)  # integers stay integers
    assert result["actualLabels"] == result["predictedLabels"] == given_table["labels"]


def test_a_huge_count_is_text_and_a_huge_weight_is_refused(runtime):
    assert runtime.call(TOOL, table([[2**64 - 1]], rejectLabel="c0"))["rejected"] == ["18446744073709551615"]
    assert refusal(runtime, TOOL, table([[1e16]], rejectLabel="c0")).code == "unsafe_output"


def test_a_misspelt_reject_label_gets_the_nearest(runtime):
    given_table = {"matrix": [[1, 0], [0, 1]], "labels": ["cat", "unsure"], "rejectLabel": "Unsure"}
    assert str(refusal(runtime, TOOL, given_table)) == (
        'invalid_input at /rejectLabel: "Unsure" is not in labels, compared exactly. '
        'Did you mean "unsure"? The labels are: "cat", "unsure".'
    )


def test_the_empty_table_has_no_reject_label(runtime):
    assert refusal(runtime, TOOL, table([], rejectLabel="none")).path == "/rejectLabel"
