"""From a vendor's tool call to that vendor's tool result. No vendor's SDK is imported.

A call is a dict or the SDK's own object. Whatever the model got wrong comes back as a result, not raised.
"""

from collections.abc import Mapping
from typing import Any

from confusion_tools.agents.optional_nulls import without_optional_nulls
from confusion_tools.agents.replies import error_text, result_text
from confusion_tools.runtime.dispatcher import Runtime
from confusion_tools.runtime.errors import ToolError
from confusion_tools.runtime.parsing import parse
from confusion_tools.runtime.python_input import to_json_text


def answer_openai(runtime: Runtime, call: object) -> dict[str, Any]:
    """From a Responses `function_call` item to the `function_call_output` item."""
    call_id = _required(call, "call_id")
    return {"type": "function_call_output", "call_id": call_id, "output": _openai_output(runtime, call)}


def answer_openai_chat(runtime: Runtime, call: object) -> dict[str, Any]:
    """From one of a Chat Completions message's `tool_calls` to the `tool` message."""
    call_id, function = _required(call, "id"), _required(call, "function")
    return {"role": "tool", "tool_call_id": call_id, "content": _openai_output(runtime, function)}


def answer_anthropic(runtime: Runtime, call: object) -> dict[str, Any]:
    """From a `tool_use` block to the `tool_result` block."""
    block = {"type": "tool_result", "tool_use_id": _required(call, "id")}
    try:
        result = runtime.call_json(_required(call, "name"), to_json_text(_required(call, "input")))
    except ToolError as error:
        return block | {"content": error_text(error), "is_error": True}
    return block | {"content": result_text(result), "is_error": False}


def answer_gemini(runtime: Runtime, call: object) -> dict[str, Any]:
    """From a function call, or the part that holds it, to the `functionResponse` part."""
    call = _optional(call, "functionCall") or _optional(call, "function_call") or call
    name, call_id, arguments = _required(call, "name"), _optional(call, "id"), _optional(call, "args")
    try:
        response = {"output": runtime.call(name, {} if arguments is None else arguments)}
    except ToolError as error:
        response = {"error": error.to_json()}
    identity = {} if call_id is None else {"id": call_id}
    return {"functionResponse": identity | {"name": name, "response": response}}


def _openai_output(runtime: Runtime, function: object) -> str:
    name, arguments = _required(function, "name"), _required(function, "arguments")
    try:
        # Some servers that mimic OpenAI send an object. A lone surrogate is left for `parse` to refuse.
        text = (
            arguments.encode(errors="surrogatepass")
            if isinstance(arguments, str)
            else to_json_text(arguments)
        )
        input = parse(text)
        if b"null" in text:
            input = without_optional_nulls(input, runtime.spec(name).input_schema)
        return result_text(runtime.dispatch(name, input, text, 0))
    except ToolError as error:
        return error_text(error)


def _optional(call: object, field: str) -> Any:
    return call.get(field) if isinstance(call, Mapping) else getattr(call, field, None)


def _required(call: object, field: str) -> Any:
    if (value := _optional(call, field)) is None:
        raise TypeError(f"not a tool call of this vendor: the {type(call).__name__} has no {field!r}")
    return value
