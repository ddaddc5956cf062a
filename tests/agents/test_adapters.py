import json

import pytest
from agents.peers import RATES, TABLE

from confusion_tools.agents import answer_anthropic, answer_gemini, answer_openai, answer_openai_chat

TOOL = "confusion_column_rates"


def as_text(arguments):
    return arguments if isinstance(arguments, str) else json.dumps(arguments)


def through_openai(runtime, name, arguments):
    item = answer_openai(runtime, {"call_id": "c1", "name": name, "arguments": as_text(arguments)})
    reply = json.loads(item.pop("output"))
    assert item == {"type": "function_call_output", "call_id": "c1"}
    return reply


def through_openai_chat(runtime, name, arguments):
    message = answer_openai_chat(
        runtime, {"id": "c1", "function": {"name": name, "arguments": as_text(arguments)}}
    )
    reply = json.loads(message.pop("content"))
    assert message == {"role": "tool", "tool_call_id": "c1"}
    return reply


def through_anthropic(runtime, name, arguments):
    block = answer_anthropic(runtime, {"id": "c1", "name": name, "input": arguments})
    reply = json.loads(block.pop("content"))
    assert block == {"type": "tool_result", "tool_use_id": "c1", "is_error": "error" in reply}
    return reply


def through_gemini(runtime, name, arguments):
    part = answer_gemini(runtime, {"id": "c1", "name": name, "args": arguments})
    response = part["functionResponse"].pop("response")
    assert part == {"functionResponse": {"id": "c1", "name": name}}
    return {"result": response["output"]} if "output" in response else response


every_vendor = pytest.mark.parametrize(
    "through", [through_openai, through_openai_chat, through_anthropic, through_gemini]
)
openai_only = pytest.mark.parametrize("through", [through_openai, through_openai_chat])


@every_vendor
def test_a_call_gets_its_result(runtime, through):
    assert through(runtime, TOOL, TABLE) == RATES


@every_vendor
@pytest.mark.parametrize(
    ("name", "arguments", "code", "path"),
    [
        (TOOL, TABLE | {"matrix": [[2, -1], [0, 1]]}, "invalid_input", "/matrix/0/1"),
        (TOOL, TABLE | {"labels": None}, "invalid_input", "/labels"),
        (TOOL, TABLE | {"other": None}, "invalid_input", "/other"),
        (TOOL, {}, "invalid_input", "/matrix"),
        ("confusion_colum_rates", TABLE, "unknown_tool", None),
        ("confusion_colum_rates", {"labels": None}, "unknown_tool", None),
    ],
)
def test_a_refusal_is_a_result_too(runtime, through, name, arguments, code, path):
    error = through(runtime, name, arguments)["error"]
    assert (error["code"], error.get("path")) == (code, path)


@openai_only
@pytest.mark.parametrize("arguments", ['{"matrix": [[1', "", '{"matrix": NaN}', '{"labels": ["\ud800"]}'])
def test_malformed_arguments_are_invalid_json(runtime, through, arguments):
    assert through(runtime, TOOL, arguments)["error"]["code"] == "invalid_json"


@openai_only
def test_null_in_an_optional_input_is_left_out_at_any_depth(packed, through):
    written = {
        "type": "pickup",
        "table": None,
        "properties": {"maxItems": None, "x-note": "null"},
        "lines": [{"code": "A", "size": None, "gift": None}],
        "payment": {"kind": "cash", "holder": None, "tip": None},
    }
    assert through(packed, "order", written)["result"] == {
        "type": "pickup",
        "properties": {"x-note": "null"},
        "lines": [{"code": "A", "gift": None}],
        "payment": {"kind": "cash", "holder": None},
    }


@pytest.mark.parametrize("through", [through_anthropic, through_gemini])
def test_other_vendors_may_not_write_null_for_left_out(packed, through):
    assert (
        through(packed, "order", {"type": "pickup", "table": 1, "lines": None})["error"]["path"] == "/lines"
    )


@pytest.mark.parametrize("field", ["functionCall", "function_call"])
def test_a_gemini_call_may_come_in_its_part_and_without_an_id(runtime, field):
    part = answer_gemini(runtime, {field: {"name": TOOL, "args": TABLE}})
    assert part == {"functionResponse": {"name": TOOL, "response": {"output": RATES["result"]}}}


@pytest.mark.parametrize("answer", [answer_openai, answer_openai_chat, answer_anthropic, answer_gemini])
def test_what_is_no_tool_call_is_the_programs_fault(runtime, answer):
    with pytest.raises(TypeError, match="not a tool call"):
        answer(runtime, {"type": "text", "text": "Hello"})
