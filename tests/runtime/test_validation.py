import json

import pytest

from confusion_tools.runtime.validation import Validator

UNITS = "x-maxUtf16Length"


@pytest.mark.parametrize(
    ("bounds", "longest"),
    [
        ({"maxLength": 4, UNITS: 4}, "😀😀"),
        ({"maxLength": 8, UNITS: 4}, "abcd"),
        ({"maxLength": 8, UNITS: 4}, "😀ab"),
        ({UNITS: 4}, "abcd"),
        ({"maxLength": 2, UNITS: 8}, "😀😀"),
        ({"maxLength": 2}, "😀😀"),
        ({"maxLength": 8192}, "😀" * 4096),
        ({"maxLength": 10_000}, "😀" * 10_000),
    ],
    ids=lambda value: str(value)[:44],
)
@pytest.mark.parametrize(
    "write",
    [json.dumps, lambda text: json.dumps(text).upper().replace("\\U", "\\u"), lambda text: f'"{text}"'],
    ids=["escaped", "escaped in capitals", "raw"],
)
def test_a_string_is_held_to_each_of_its_bounds(bounds, longest, write):
    validator = Validator({"type": "string", **bounds})
    assert validator.accepts(longest, write(longest).encode())
    assert validator.fault(longest) is None
    assert not validator.accepts(longest + "a", write(longest + "a").encode())
    assert validator.fault(longest + "a").code == "limit_exceeded"


def test_the_given_schema_is_left_as_it_was():
    schema = {"items": {"maxLength": 2}}
    Validator(schema)
    assert schema == {"items": {"maxLength": 2}}
