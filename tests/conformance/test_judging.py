import pytest

from confusion_tools.conformance.judging import differences, has_id, read_reply, reply_faults


@pytest.mark.parametrize(
    ("found", "wanted"),
    [({"a": [{"b": 1, "c": 2}], "d": 3}, {"a": [{"b": 1}]}), (1, 1.0), (1 + 5e-10, 1), (None, None)],
)
def test_a_result_may_have_more_fields_and_other_last_digits(found, wanted):
    assert not list(differences(found, wanted))


@pytest.mark.parametrize(
    ("found", "wanted", "difference"),
    [
        ({"a": [1, 2]}, {"a": [1]}, "/a: found 2 entries; wanted 1"),
        ({}, {"a/b": None}, "/a~1b: missing; wanted null"),
        ([True], [1], "/0: found true; wanted 1"),
        ([0], [False], "/0: found 0; wanted false"),
        (["1"], [1], '/0: found "1"; wanted 1'),
        ([1.000000002], [1], "/0: found 1.000000002; wanted 1"),
        ([1e-300], [0], "/0: found 1e-300; wanted 0"),
        ([[]], [{}], "/0: found []; wanted {}"),
    ],
)
def test_a_difference_has_its_place(found, wanted, difference):
    assert list(differences(found, wanted)) == [difference]


@pytest.mark.parametrize(
    "value",
    ["NaN", "-Infinity", "1e400", "-0.0", "-0", "9007199254740992", "-1e16", "1" + "0" * 400, r'"\ud800"'],
)
def test_a_value_that_clients_cannot_carry_fails_even_in_an_extra_field(value):
    reply = read_reply(b'{"id": 1, "result": {"extra": [%b]}}' % value.encode())
    (fault,) = reply_faults(reply, {"result": {}}, None)
    assert fault.startswith("/result/extra/0: found")


@pytest.mark.parametrize(("levels", "faults"), [(30, 0), (31, 1)])
def test_a_reply_is_held_to_the_nesting_limit(levels, faults):
    reply = read_reply(b'{"id": 1, "result": {"deep": %b}}' % (b"[" * levels + b"]" * levels))
    assert len(reply_faults(reply, {"result": {}}, None)) == faults


@pytest.mark.parametrize(
    "members",
    [
        {},
        {"error": "no"},
        {"error": {"code": "oops", "message": "No."}},
        {"error": {"code": "invalid_input", "message": "x" * 501}},
        {"error": {"code": "invalid_json", "message": "It has no span."}},
        {"result": {}, "error": {"code": "invalid_input", "message": "No."}},
    ],
)
def test_a_reply_must_fit_the_reply_schema(members):
    (fault,) = reply_faults({"id": 1, **members}, {"withinLimit": "/a"}, None)
    assert fault.startswith("breaks the reply schema at")


def test_a_result_must_fit_the_output_schema(runtime):
    reply = {"id": 1, "result": {"rates": [[1.5]]}}
    (fault,) = reply_faults(reply, {"withinLimit": "/matrix"}, runtime.spec("confusion_row_rates"))
    assert fault.startswith("breaks the output schema at /result/rates/0/0")


@pytest.mark.parametrize(
    ("code", "path", "passes"),
    [
        ("invalid_input", "/a", True),
        ("limit_exceeded", "/b", True),
        ("limit_exceeded", "/a", False),
        ("internal_error", "", False),
    ],
)
def test_an_input_at_a_limit_may_break_only_the_tools_own_rules(code, path, passes):
    reply = {"id": 1, "error": {"code": code, "path": path, "message": "No."}}
    assert (not reply_faults(reply, {"withinLimit": "/a"}, None)) == passes


@pytest.mark.parametrize(
    ("start", "end", "passes"),
    [
        (10, 13, True),
        (13, 13, True),
        (0, 20, True),
        (5, 9, False),
        (14, 15, False),
        (12, 11, False),
        (10, 21, False),
    ],
)
def test_a_span_must_touch_the_fault(start, end, passes):
    reply = {
        "id": None,
        "error": {"code": "invalid_json", "message": "No.", "span": {"start": start, "end": end}},
    }
    expected = {"error": {"codes": ["invalid_json"], "span": {"start": 10, "end": 13, "limit": 20}}}
    assert (not reply_faults(reply, expected, None)) == passes


@pytest.mark.parametrize("reply", [{}, {"id": True}, {"id": "1"}])
def test_an_id_must_come_back_as_it_was_sent(reply):
    assert not has_id(reply, [1, None])
