"""Each example loop, with the vendor's real SDK and a model that calls one tool and then answers."""

import json
import runpy

import httpx2
from agents.peers import RATES, TABLE
from anthropic import Anthropic
from google import genai
from openai import OpenAI
from support import REPOSITORY

from confusion_tools.agents import export_tools

TOOL = "confusion_column_rates"
ANSWER = "Half of the b predictions are a."
FUNCTION = {"name": TOOL, "arguments": json.dumps(TABLE)}


def last_request(example, make_client, *replies):
    requests = []

    def respond(request):
        requests.append(json.loads(request.content))
        return httpx2.Response(200, json=replies[len(requests) - 1])

    ask = runpy.run_path(str(REPOSITORY / "examples" / example))["ask"]
    with httpx2.Client(transport=httpx2.MockTransport(respond)) as http:
        assert ask(make_client(http), "some-model", "What is b really?") == ANSWER
    return requests[-1]


def test_openai_responses(runtime):
    call = {"type": "function_call", "call_id": "c1", **FUNCTION}
    request = last_request(
        "agent_openai.py",
        lambda http: OpenAI(api_key="none", http_client=http),
        {"output": [call]},
        {"output": [{"type": "message", "content": [{"type": "output_text", "text": ANSWER}]}]},
    )
    assert request["tools"] == export_tools(runtime, "openai")
    _, repeated, result = request["input"]
    assert (repeated, result["call_id"], json.loads(result["output"])) == (call, "c1", RATES)


def test_openai_chat(runtime):
    calling = {"role": "assistant", "tool_calls": [{"type": "function", "id": "c1", "function": FUNCTION}]}
    request = last_request(
        "agent_openai_chat.py",
        lambda http: OpenAI(api_key="none", http_client=http),
        {"choices": [{"message": calling}]},
        {"choices": [{"message": {"role": "assistant", "content": ANSWER}}]},
    )
    assert request["tools"] == export_tools(runtime, "openai-chat")
    _, repeated, result = request["messages"]
    assert (repeated, result["tool_call_id"], json.loads(result["content"])) == (calling, "c1", RATES)


def test_anthropic(runtime):
    call = {"type": "tool_use", "id": "c1", "name": TOOL, "input": TABLE}
    request = last_request(
        "agent_anthropic.py",
        lambda http: Anthropic(api_key="none", http_client=http),
        {"content": [call]},
        {"content": [{"type": "text", "text": ANSWER}]},
    )
    assert request["tools"] == export_tools(runtime, "anthropic")
    _, (repeated,), (result,) = (message["content"] for message in request["messages"])
    assert (repeated, result["tool_use_id"], json.loads(result["content"])) == (call, "c1", RATES)


def test_gemini(runtime):
    call = {"functionCall": {"id": "c1", "name": TOOL, "args": TABLE}}
    request = last_request(
        "agent_gemini.py",
        lambda http: genai.Client(vertexai=False, api_key="none", http_options={"httpx_client": http}),
        {"candidates": [{"content": {"role": "model", "parts": [call]}}]},
        {"candidates": [{"content": {"role": "model", "parts": [{"text": ANSWER}]}}]},
    )
    declared = genai.types.Tool.model_validate(request["tools"][0]).function_declarations
    sent = [declaration.model_dump(by_alias=True, exclude_none=True) for declaration in declared]
    assert sent == export_tools(runtime, "gemini")
    _, (repeated,), (result,) = (content["parts"] for content in request["contents"])
    assert repeated == call
    assert result == {"functionResponse": {"id": "c1", "name": TOOL, "response": {"output": RATES["result"]}}}
