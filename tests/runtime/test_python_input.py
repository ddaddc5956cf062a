import json
import sys
from collections import OrderedDict, namedtuple
from dataclasses import dataclass
from datetime import date
from enum import Enum
from math import inf, nan

import numpy as np
import pytest

from confusion_tools import ToolError
from confusion_tools.runtime.python_input import to_json_text


class Animal(Enum):
    CAT = "cat"


@dataclass
class Point:
    x: int


# A null anywhere sends the whole value the slow way, which must end in the same place.
either_way = pytest.mark.parametrize("other", [0, None], ids=["quick", "slow"])


@either_way
@pytest.mark.parametrize(
    ("value", "wanted"),
    [
        ((1, True, 0.5, "é"), [1, True, 0.5, "é"]),
        (namedtuple("Pair", "a b")(1, 2), [1, 2]),
        (OrderedDict(a=1), {"a": 1}),
        (Animal.CAT, "cat"),
        (np.arange(4).reshape(2, 2).T, [[0, 2], [1, 3]]),
        (np.array(["a", "b"]), ["a", "b"]),
        (np.array([0.1], np.float32), [0.10000000149011612]),
        ([np.int8(1), np.float64(0.1), np.str_("a")], [1, 0.1, "a"]),
        (2**64 - 1, 2**64 - 1),
        (2**64, 2.0**64),
        (int(sys.float_info.max), sys.float_info.max),
    ],
    ids=lambda value: type(value).__name__,
)
def test_values_are_read_as_on_the_wire(value, wanted, other):
    assert repr(json.loads(to_json_text([value, other]))) == repr([wanted, other])


@either_way
@pytest.mark.parametrize(
    ("value", "path", "found"),
    [
        (nan, "/0", "Found nan;"),
        ({"a": [-inf]}, "/0/a/0", "Found -inf;"),
        (np.array([[1, nan]]), "/0/0/1", "Found nan;"),
        (2**1024, "/0", "Found an integer too large for a double;"),
        ({1: 2}, "/0", "Found a Python int;"),
        ({1, 2}, "/0", "Found a Python set;"),
        (b"a", "/0", "Found a Python bytes;"),
        (date(2020, 1, 1), "/0", "Found a Python date;"),
        (np.array(["2020-01-01"], "datetime64[D]"), "/0/0", "Found a Python date;"),
        (Point(1), "/0", "Found a Python Point;"),
        ("\ud800", "/0", "The string holds a lone surrogate;"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_what_json_cannot_carry_is_refused_at_the_value(value, path, found, other):
    with pytest.raises(ToolError) as raised:
        to_json_text([value, other])
    assert str(raised.value).startswith(f"invalid_input at {path}: {found}")


def test_a_list_that_holds_itself_is_too_deep():
    loop = []
    loop.append(loop)
    with pytest.raises(ToolError, match="limit_exceeded"):
        to_json_text(loop)
