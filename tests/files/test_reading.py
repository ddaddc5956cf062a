"""Fuzzing: whatever the file or the input, the reply is a result that fits its schema, or a refusal."""

import csv
import io
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis_jsonschema import from_schema
from support import SAMPLES

from confusion_tools import Runtime, ToolError

FILES = {
    "a.csv": 'id,actual,predicted\r\n1,é,é\r\n2,"b\nc",é\r\n3,é,\r\n',
    "a.tsv": "actual\tpredicted\n1\t1.0\n2\t1\n",
    "a.jsonl": '{"actual": 1, "predicted": "1"}\n{"actual": "é", "predicted": {"a": [1]}}\n',
    "a.json": '[{"actual": 1, "predicted": 1},\n{"actual": true, "predicted": null}]',
}
pieces = st.sampled_from(
    [b"", b'"', b",", b"\t", b"\n", b"\r", b"\0", b"\xff\xfe", b"{", b"]", b"\\"]
) | st.binary(max_size=3)
damage = st.lists(st.tuples(st.integers(0, 80), st.integers(0, 3), pieces), min_size=1, max_size=4)
FILE_TOOLS = [spec for spec in Runtime().tools if spec.reads_files]


def answer(folder, tool, **input):
    try:
        return folder.call(tool, **input)
    except ToolError as error:
        assert error.code != "internal_error"  # noqa: PT017 (most calls succeed)
        return None


@given(st.sampled_from(list(FILES)), damage, st.sampled_from(["report", "describe"]))
def test_a_damaged_file_is_read_or_refused(folder, name, edits, tool):
    content = FILES[name].encode()
    for start, length, piece in edits:
        content = content[:start] + piece + content[start + length :]
    result = answer(folder, tool, content=content, name=name)
    if result and tool == "report":
        accounting = result["accounting"]
        assert accounting["read"] == result["total"] + accounting["unlabelled"]


@given(
    st.lists(st.tuples(*[st.text('ab,;\t"\n\r #', max_size=4)] * 2), max_size=6),
    st.sampled_from(",;|"),
    st.sampled_from(["\r\n", "\n"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_no_row_that_the_csv_module_writes_is_lost(folder, texts, delimiter, line_end, encoding):
    rows = [
        ["note", "actual", "more", "predicted"],
        *([first, "a", second, "a"] for first, second in [*texts, "xy"]),
    ]
    lines = []
    for row in rows:
        csv.writer(line := io.StringIO(), delimiter=delimiter).writerow(row)
        lines.append(line.getvalue().removesuffix("\r\n") + line_end)
    assert folder.report("".join(lines).encode(encoding))["correct"] == len(texts) + 1


@pytest.mark.parametrize("spec", FILE_TOOLS, ids=lambda spec: spec.name)
def test_any_input_that_fits_the_schema_is_answered(folder, spec):
    shutil.copy(SAMPLES / "tickets.csv", folder.path)
    words = ["id", "channel", "actual", "previous", "confidence", "bug", "BUG.", "billing", "", "tickets.csv"]
    text = st.sampled_from(words) | st.text(max_size=3)

    def values(schema):
        if schema["type"] == "array":
            return st.lists(values(schema["items"]), max_size=3)
        if schema["type"] == "object":
            return st.fixed_dictionaries(
                {name: values(inner) for name, inner in schema["properties"].items()}
            )
        return text if "maxLength" in schema else from_schema(schema)

    fields = [
        st.tuples(st.just(name), values(field)) for name, field in spec.input_schema["properties"].items()
    ]

    @given(st.lists(st.one_of(fields), max_size=3))
    def check(changes):
        answer(folder, spec.name.removeprefix("predictions_"), **spec.examples[0]["input"] | dict(changes))

    check()
