import pickle

import pytest

from confusion_tools import ToolError
from confusion_tools.runtime.errors import choices, listing, pointer, quote


def test_an_error_as_a_reply_shows_it():
    assert ToolError("bad_file", "No.").to_json() == {"code": "bad_file", "message": "No."}
    assert ToolError("invalid_input", "No.", "").to_json()["path"] == ""
    assert ToolError("invalid_json", "No.", span=(0, 0)).to_json()["span"] == {"start": 0, "end": 0}


def test_an_error_survives_the_way_between_processes():
    error = ToolError("invalid_json", "No.", "/a", (1, 2))
    assert pickle.loads(pickle.dumps(error)).to_json() == error.to_json()


@pytest.mark.parametrize(("length", "kept"), [(500, "x" * 500), (501, "x" * 499 + "…")], ids=["at", "over"])
def test_a_message_has_at_most_500_characters(length, kept):
    assert ToolError("bad_file", "x" * length).message == kept


def test_a_lone_surrogate_is_made_writable():
    error = ToolError("bad_file", "a\udcff", "/b\udcff")
    assert (error.message, error.path) == (r"a\udcff", r"/b\udcff")


def test_a_wrong_code_or_path_is_the_raisers_fault():
    with pytest.raises(ValueError, match="not an error code"):
        ToolError("oops", "No.")
    with pytest.raises(ValueError, match="not a JSON Pointer"):
        ToolError("invalid_input", "No.", "matrix")


def test_a_pointer_escapes_its_steps():
    assert pointer(["a/b", "~1", "", 0]) == "/a~1b/~01//0"


@pytest.mark.parametrize(
    ("value", "shown"),
    [("a\n", r'"a\n"'), ("x" * 99, f'"{"x" * 47}…"'), ([0] * 1000, "a list of 1,000"), ({}, "an object")],
)
def test_a_quoted_value_is_short(value, shown):
    assert quote(value) == shown


def test_a_listing_counts_what_it_leaves_out():
    assert listing([]) == "none"
    assert listing(range(100, 2000)).endswith("124, 125 and 1,874 more")


QUESTION = "How satisfied were you with the support that you received from our "


@pytest.mark.parametrize(
    ("wrong", "names", "meant"),
    [
        ("lables", ["matrix", "labels"], "labels"),
        ("CAT", ["car", "cat"], "cat"),
        ("  b  ", ["a", "b"], "b"),
        (" ", ["a", ""], ""),
        (QUESTION + "staf", [QUESTION + "staff", QUESTION + "website"], QUESTION + "staff"),
        ("clas 9876", [f"class {index}" for index in range(10_000)], "class 9876"),
    ],
)
def test_the_nearest_name_is_given_whole(wrong, names, meant):
    assert choices(wrong, names, "names").startswith(f'Did you mean "{meant}"? The names are: ')


def test_a_far_name_gets_no_guess():
    assert choices("zebra", ["cat", "dog"], "labels") == 'The labels are: "cat", "dog".'
