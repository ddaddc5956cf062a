"""Snapshots of messages. A model has only these words to repair its call from."""

import pytest
from support import refusal

from confusion_tools.runtime.validation import Validator

GOOD = {"matrix": [[1]], "labels": ["a"], "rowsAre": "actual", "cells": "counts"}
CELLS = "counts: whole numbers of samples, which get intervals. weights: anything else."
TEXT_OR_NULL = {"anyOf": [{"type": "string", "maxLength": 2}, {"type": "null"}]}


@pytest.mark.parametrize(
    ("change", "path", "message"),
    [
        ({"matrix": [[-1]]}, "/matrix/0/0", "Found -1; wanted a number that is at least 0."),
        ({"matrix": [[True]]}, "/matrix/0/0", "Found true; wanted a number."),
        ({"matrix": [[None]]}, "/matrix/0/0", "Found null; wanted a number."),
        ({"matrix": [1]}, "/matrix/0", "Found 1; wanted a list."),
        ({"labels": [1]}, "/labels/0", 'Found 1; wanted a string, such as "1".'),
        (
            {"labels": list("aba")},
            "/labels/2",
            'Found "a" again, after index 0; the entries must be distinct.',
        ),
        ({"cells": 1}, "/cells", f'Found 1; wanted one of "counts", "weights". {CELLS}'),
        (
            {"cells": "count"},
            "/cells",
            '"count" is not allowed. Did you mean "counts"? '
            f'The allowed values are: "counts", "weights". {CELLS}',
        ),
        (
            {"ordinal": None},
            "/ordinal",
            "Found null; wanted a boolean. To give no value, leave the field out. "
            "true if labels are ordered grades: adds weighted kappa.",
        ),
        (
            {"reject_label": "a"},
            "/reject_label",
            'Unknown field "reject_label". Did you mean "rejectLabel"? '
            'The fields not yet given are: "rejectLabel", "unknownLabel", "ordinal".',
        ),
    ],
)
def test_a_wrong_value(runtime, change, path, message):
    assert str(refusal(runtime, "confusion_report", GOOD | change)) == f"invalid_input at {path}: {message}"


def test_every_missing_field_is_named_at_once(runtime):
    error = refusal(runtime, "confusion_report", {"matrix": [[1]], "labels": ["a"]})
    assert str(error).startswith(
        'invalid_input at /rowsAre: The required field "rowsAre" is missing. '
        'Give one of "actual", "predicted". Also missing: "cells". What the rows are'
    )


def test_a_misspelt_field_is_unknown_before_it_is_missing(runtime):
    error = refusal(runtime, "confusion_row_rates", {"matrix": [], "lables": []})
    assert (error.path, error.message.split("?")[0]) == (
        "/lables",
        'Unknown field "lables". Did you mean "labels"',
    )


def test_a_required_field_is_not_told_to_leave(runtime):
    assert "leave" not in refusal(runtime, "confusion_report", GOOD | {"matrix": None}).message


def test_a_huge_field_name_stays_out_of_the_reply(runtime):
    error = refusal(runtime, "confusion_report", GOOD | {"x" * 100_000: 1})
    assert error.path == ""
    assert error.message.endswith('"ordinal".')


@pytest.mark.parametrize(
    ("schema", "value", "wanted"),
    [
        ({"maxItems": 1}, [1, 2], "limit_exceeded: Found 2 entries; the limit is 1."),
        ({"maxLength": 1}, "ab", "limit_exceeded: Found 2 characters; the limit is 1."),
        (
            {"x-maxUtf16Length": 1},
            "😀",
            "limit_exceeded: Found 2 UTF-16 code units (an emoji takes two); the limit is 1.",
        ),
        ({"minItems": 1}, [], "invalid_input: Found a list of 0; wanted at least 1 entry."),
        ({"minLength": 2}, "a", 'invalid_input: Found "a"; wanted at least 2 characters.'),
        ({"const": 1}, 2, "invalid_input: Found 2; wanted 1."),
        ({"exclusiveMaximum": 1}, 1, "invalid_input: Found 1; wanted a number that is below 1."),
        ({"type": ["integer", "null"]}, 0.5, "invalid_input: Found 0.5; wanted a whole number or null."),
        ({"pattern": "^a"}, "b", 'invalid_input: Found "b"; wanted a value that meets pattern "^a".'),
        (
            {"prefixItems": [{}], "items": False},
            [1, 2],
            "invalid_input at /1: Found 2; wanted no value here.",
        ),
        (
            {"uniqueItems": True},
            [True, [1], 1, [1.0]],
            "invalid_input at /3: Found a list of 1 again, after index 1; the entries must be distinct.",
        ),
        (
            {"properties": {"007": {"properties": {"1": {"type": "null"}}}}},
            {"007": {"1": 0}},
            "invalid_input at /007/1: Found 0; wanted null.",
        ),
        (
            {"properties": {}, "additionalProperties": False},
            {"a/b": 1},
            'invalid_input at /a~1b: Unknown field "a/b". Leave it out.',
        ),
        (
            {"dependentRequired": {"a": ["b"], "c": ["d"]}},
            {"a": 1},
            'invalid_input at /b: The required field "b" is missing.',
        ),
        (TEXT_OR_NULL, "abc", "limit_exceeded: Found 3 characters; the limit is 2."),
        (
            {"oneOf": [{"type": "null"}, {"type": "array", "items": {"type": "number"}}]},
            [1, "a"],
            'invalid_input at /1: Found "a"; wanted a number.',
        ),
        (
            {"anyOf": [{"maximum": 0}, {"minimum": 2}], "description": "Nothing between 0 and 2."},
            1,
            "invalid_input: Found 1; wanted one of the allowed forms. Nothing between 0 and 2.",
        ),
        (TEXT_OR_NULL, 1, "invalid_input: Found 1; wanted a string or null."),
    ],
)
def test_each_keyword(schema, value, wanted):
    assert str(Validator(schema).fault(value)) == wanted
