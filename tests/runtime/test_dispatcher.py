"""What holds for every table tool, whatever it is sent."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis_jsonschema import from_schema
from jsonschema import Draft202012Validator
from support import matrices, refusal, table, write_one_tool_pack

from confusion_tools import Runtime, ToolError

TABLE_TOOLS = {spec.name: spec for spec in Runtime().tools if not spec.reads_files}
every_table_tool = pytest.mark.parametrize("spec", TABLE_TOOLS.values(), ids=TABLE_TOOLS)
NUMBERS = st.integers(-1, 2**65) | st.floats(allow_nan=False, allow_infinity=False)
JUNK = st.recursive(
    st.none() | st.booleans() | NUMBERS | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=4,
)


def fault_or_valid_result(runtime, spec, input):
    try:
        result = runtime.call(spec.name, input)
    except ToolError as error:
        return error.code
    Draft202012Validator(spec.output_schema).validate({"result": result})
    return None


@st.composite
def damaged(draw, value):
    """The value with one part replaced, dropped or repeated."""
    if not value or not isinstance(value, dict | list):
        return draw(NUMBERS | JUNK)
    copy = value.copy()
    key = draw(st.sampled_from(list(copy) if isinstance(copy, dict) else range(len(copy))))
    harm = draw(st.sampled_from(["deeper", "deeper", "deeper", "replace", "drop", "repeat"]))
    if harm == "drop":
        del copy[key]
    elif harm == "repeat" and isinstance(copy, list):
        copy.append(copy[key])
    else:
        copy[key] = draw(JUNK if harm == "replace" else damaged(copy[key]))
    return copy


@st.composite
def consistent_inputs(draw, spec):
    """Inputs whose parts fit each other, as those drawn from a schema seldom do."""
    kinds = [st.integers(0, 3), st.integers(0, 2**64 - 1), st.floats(0, 1e13), st.floats(0, 1.7e308)]
    matrix = draw(matrices(draw(st.sampled_from(kinds)), st.integers(1, 4)))
    labels = table(matrix)["labels"]
    label, size = st.sampled_from(labels), len(labels)
    samples = st.lists(label, min_size=size, max_size=size)
    fields = {
        "actual": samples,
        "predicted": samples,
        "weights": st.sampled_from(matrix),
        "actualCounts": st.sampled_from(matrix),
        "scores": st.lists(st.permutations([1] + [0] * (size - 1)), min_size=size, max_size=size),
        "rejectLabel": st.just("none") if "scores" in spec.input_schema["properties"] else label,
        "rowsAre": st.sampled_from(["actual", "predicted"]),
        "cells": st.just("weights" if any(cell % 1 for row in matrix for cell in row) else "counts"),
        "ordinal": st.booleans(),
    }
    known = table(matrix) | {name: draw(values) for name, values in fields.items()}
    required = spec.input_schema["required"]
    names = [name for name in spec.input_schema["properties"] if name in known]
    return {name: known[name] for name in names if name in required or draw(st.booleans())}


@every_table_tool
@settings(max_examples=30)
@given(data=st.data())
def test_every_result_fits_its_output_schema(runtime, spec, data):
    assert fault_or_valid_result(runtime, spec, data.draw(consistent_inputs(spec))) in (None, "unsafe_output")


@every_table_tool
def test_input_drawn_from_the_schema_is_never_our_fault(runtime, spec):
    @settings(max_examples=25)
    @given(from_schema(spec.input_schema))
    def check(input):
        assert fault_or_valid_result(runtime, spec, input) != "internal_error"

    check()


@every_table_tool
@given(data=st.data())
def test_damaged_input_is_never_our_fault(runtime, spec, data):
    input = data.draw(damaged(data.draw(st.sampled_from(spec.examples))["input"]))
    assert fault_or_valid_result(runtime, spec, input) != "internal_error"


def test_an_unknown_tool_gets_the_nearest(runtime):
    assert str(refusal(runtime, "column_rates", {})).startswith(
        'unknown_tool: No tool "column_rates". Did you mean "confusion_column_rates"? The tools are: '
    )


def test_a_handler_that_throws_keeps_its_details_out_of_the_reply(tmp_path, caplog):
    runtime = Runtime(packs=[write_one_tool_pack(tmp_path, "def run(input): raise KeyError('private')")])
    error = refusal(runtime, "probe", {})
    assert error.code == "internal_error"
    assert "private" not in error.message
    assert "KeyError: 'private'" in caplog.text


def test_a_call_leaves_its_input_alone(runtime):
    given_table = table([[1, 2], [3, 4]], rejectLabel="c0")
    before = json.dumps(given_table)
    runtime.call("confusion_reject_column_partition", given_table)["actualLabels"].clear()
    assert json.dumps(given_table) == before


def test_threads_that_share_a_runtime_get_their_own_answers():
    runtime = Runtime()  # fresh, so that the threads also race to load the tools

    def call(number):
        size = (2, 24)[number % 2]
        matrix = [[number] * size] * size
        assert runtime.call("confusion_joint_rates", table(matrix))["total"] == number * size * size
        assert f"Found -{number};" in refusal(runtime, "confusion_row_rates", table([[-number]])).message
        return runtime.call("confusion_report", table([[number]], rowsAre="actual", cells="counts"))["total"]

    with ThreadPoolExecutor(16) as threads:
        assert list(threads.map(call, range(1, 400))) == list(range(1, 400))
