"""The fast validator and the reference one give the same verdicts."""

import json
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis_jsonschema import from_schema
from referencing.exceptions import Unresolvable

from confusion_tools import Runtime
from confusion_tools.conformance.reference import validator_for, violations
from confusion_tools.runtime.errors import pointer

# Values at the edges where two validators are likeliest to part.
EDGES = [
    *(None, True, False, 0, -0.0, 1, 1.0, 1.5, -1, -5e-324, 1.0000000000000002, 1000, 1001, 1e308),
    *(2**53 - 1, 2**53, float(2**53), 2**64 - 1, -(2**63)),
    *("", "1", "actual", "x" * 8192, "x" * 8193, "é" * 8192, "😀" * 4096, "😀" * 4096 + "x"),
    *([], {}, [[]], ["a", "a"], [1, 1.0], [0] * 128, [0] * 129, [str(n) for n in range(128)]),
]


@cache
def valid_inputs(spec):
    return from_schema(spec.input_schema)


@st.composite
def damaged(draw, value):
    """The value with one place replaced, removed, repeated or added."""
    edge = draw(st.sampled_from(EDGES))
    # Mostly inward, and to an edge of the same type, since that is what reaches the bounds.
    inward = draw(st.integers(0, 3)) < 3
    if isinstance(value, dict) and value:
        name = draw(st.sampled_from(sorted(value)))
        if inward:
            return value | {name: draw(damaged(value[name]))}
        rest = {other: value[other] for other in value if other != name}
        return draw(st.sampled_from([value | {name: edge}, rest, value | {name.upper(): edge}]))
    if isinstance(value, list) and value:
        return [draw(damaged(value[0])), *value[1:]] if inward else [*value, value[0]]
    return draw(st.sampled_from([edge for edge in EDGES if type(edge) is type(value)])) if inward else edge


@pytest.mark.parametrize("spec", Runtime().tools, ids=lambda spec: spec.name)
@given(data=st.data(), escapes=st.booleans())
def test_both_validators_agree(spec, data, escapes):
    valid = data.draw(valid_inputs(spec))
    for value in (valid, data.draw(damaged(valid))):
        errors = list(validator_for(spec.input_schema).iter_errors(value))
        text = json.dumps(value, ensure_ascii=escapes).encode()
        assert spec.input_validator.accepts(value, text) == (not errors)
        fault = spec.input_validator.fault(value)
        assert (fault is None) == (not errors)
        assert fault is None or any(fault.path.startswith(pointer(error.path)) for error in errors)


def test_a_string_is_measured_in_utf16_units():
    validator = validator_for({"items": {"x-maxUtf16Length": 3}})
    assert list(violations(validator, ["😀x", "😀😀", 7])) == [
        '/1: "😀😀" is longer than 3 UTF-16 code units'
    ]


def test_a_reference_is_not_fetched(tmp_path):
    (tmp_path / "anything.json").write_text("{}")
    with pytest.raises(Unresolvable):
        validator_for({"$ref": (tmp_path / "anything.json").as_uri()}).is_valid(1)
