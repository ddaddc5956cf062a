import json
from decimal import Decimal
from math import inf, nan

import numpy as np
import pytest

from confusion_tools import ToolError
from confusion_tools.runtime.output import encode_result

SAFE = 2**53 - 1
# Each shape takes another way through the quick test.
SHAPES = {
    "alone": lambda value: value,
    "field": lambda value: {"a": value},
    "list": lambda value: [1, value],
    "after null": lambda value: [None, value],
    "after text": lambda value: ["a", value],
    "matrix": lambda value: [[1, 2], [3, value]],
    "matrix with null": lambda value: [[None, 2], [3, value]],
    "mixed": lambda value: [[], {"a": [{"b": value}]}],
    "tuple": lambda value: (value,),
}
in_every_shape = pytest.mark.parametrize("shape", SHAPES.values(), ids=SHAPES)


class Weight(float):
    pass


def fault(result):
    with pytest.raises(ToolError) as raised:
        encode_result(result)
    return raised.value


def assert_written_as(result, wanted):
    assert json.dumps(json.loads(encode_result(result))) == json.dumps(wanted)


@in_every_shape
def test_each_value_is_written_so_that_clients_read_it_right(shape):
    unchanged = [0, True, None, SAFE, -SAFE, float(SAFE), -0.01, -5e-324, "-0.0", "é😀"]
    as_text = [(number, str(number)) for number in (SAFE + 1, -SAFE - 1, 2**64, 10**400)]
    from_numpy = [(np.int64(3), 3), (np.uint64(2**63), str(2**63)), (np.float32(0.5), 0.5), (np.True_, True)]
    others = [(-0.0, 0.0), (np.float64(-0.0), 0.0), (Weight(0.5), 0.5)]
    for value, wanted in [*zip(unchanged, unchanged, strict=True), *as_text, *from_numpy, *others]:
        assert_written_as(shape(value), shape(wanted))


@in_every_shape
def test_a_number_that_clients_cannot_carry_is_refused(shape):
    for value in (nan, inf, -inf, 2.0**53, -(2.0**53), 1e308, np.float32(nan), np.array([[1, nan]])):
        assert fault(shape(value)).code == "unsafe_output"


def test_the_refusal_names_the_place():
    assert fault({"a/b": [0, nan]}).message.startswith("The result would hold nan at /a~1b/1. ")


SQUARE = np.array([[0.5, -0.0], [2.0, 3.0]])


@pytest.mark.parametrize(
    ("result", "wanted"),
    [
        (SQUARE, [[0.5, 0.0], [2.0, 3.0]]),
        (SQUARE.T, [[0.5, 2.0], [0.0, 3.0]]),
        (list(SQUARE), [[0.5, 0.0], [2.0, 3.0]]),
        ([[1], SQUARE[:, 0]], [[1], [0.5, 2.0]]),
        (SQUARE.astype(">f8"), [[0.5, 0.0], [2.0, 3.0]]),
        (np.array([[1, 2**60]]), [[1, str(2**60)]]),
        (np.zeros((2, 0)), [[], []]),
        (np.ma.masked_invalid([1.0, nan]), [1.0, None]),
    ],
)
def test_arrays_follow_the_same_rules(result, wanted):
    assert_written_as(result, wanted)


@in_every_shape
def test_what_is_not_json_is_the_handlers_fault(shape):
    for value in ({1, 2}, b"bytes", Decimal(1), {1: 2}, "\ud800"):
        with pytest.raises(TypeError):
            encode_result(shape(value))


@pytest.mark.parametrize("core", [[[1]], [[]], [0, {}], {"a": {}}, np.ones((1, 1))], ids=repr)
@pytest.mark.parametrize(
    "wrap", [lambda inner: [inner], lambda inner: {"a": inner}], ids=["lists", "objects"]
)
def test_a_reply_nests_at_most_32_deep(core, wrap):
    result = core
    for _ in range(32 - 3):  # the reply's own object, and the core's two levels
        result = wrap(result)
    text = encode_result(result)
    assert text.count(b"[") + text.count(b"{") == 31
    assert fault(wrap(result)).code == "limit_exceeded"


def test_a_reply_holds_at_most_500000_nodes():
    entries = [0] * (500_000 - 3)  # the reply's own object, its id and the list
    assert json.loads(encode_result(entries)) == entries
    assert fault([*entries, 0]).code == "limit_exceeded"


def test_a_reply_is_measured_in_bytes():
    assert fault("é" * 2**23).message.startswith("The reply is larger than 16 MiB")
