"""One message from a client, and its reply, on either transport.

The SDK sees only envelopes. Its own JSON handling knows none of the limits, lets NaN in, and copies a
payload several times. So a call's arguments are taken out on the way in, and its content is put in on the
way out.
"""

import re
from contextvars import ContextVar
from typing import Any

import orjson
from mcp import types

from confusion_tools.agents.replies import error_text
from confusion_tools.runtime.errors import ToolError
from confusion_tools.runtime.parsing import check_nesting, check_size, parse, peek_id

_CALL = "tools/call"
_CALL_IN_TEXT = re.compile(rb'"method"\s*:\s*"tools\\?/call"')


class Refused(Exception):
    """A message that cannot go to the SDK, and the reply that it gets instead."""

    def __init__(self, request_id: Any, **outcome: dict[str, Any]) -> None:
        self.reply = orjson.dumps({"jsonrpc": "2.0", "id": request_id} | outcome)
        self.is_protocol_error = "error" in outcome


class Exchange:
    """Raises `Refused` for a text that is past a limit, or is no JSON-RPC message."""

    def __init__(self, text: bytes) -> None:
        self.text = text
        try:
            self.envelope = parse(text)
        except ToolError as error:
            raise _refusal(error, peek_id(text), _CALL_IN_TEXT.search(text) is not None) from None
        self.arguments = _take_arguments(self.envelope)
        self.message = _checked_message(self.envelope)
        self.is_cancelled = False
        self._outcome: dict[str, Any] = {}

    def succeed(self, result: str) -> None:
        self._outcome = {"content": _content(result), "structuredContent": orjson.Fragment(result)}

    def fail(self, error: ToolError) -> None:
        self._outcome = _failure(error)

    def reply(self, envelope: dict[str, Any]) -> bytes:
        """The SDK's reply, with the call's outcome in it."""
        if not self._outcome or "result" not in envelope:
            return orjson.dumps(envelope)
        reply = orjson.dumps(envelope | {"result": envelope["result"] | self._outcome})
        try:
            check_size(reply, "reply")
        except ToolError as error:
            return orjson.dumps(envelope | {"result": envelope["result"] | _failure(error)})
        return reply

    def close(self) -> None:
        """Frees the payloads now. The SDK's cycles keep the exchange itself until a collection."""
        self.text, self.arguments, self._outcome = b"", None, {}


# A transport sets this, and the SDK carries it to the task that handles the message and sends the reply.
current_exchange: ContextVar[Exchange] = ContextVar("current_exchange")


def _take_arguments(envelope: Any) -> Any:
    match envelope:
        case {"method": method, "params": dict(params)} if method == _CALL:
            arguments = params.pop("arguments", None)
            return {} if arguments is None else arguments
    return None


def _checked_message(envelope: Any) -> types.JSONRPCMessage:
    fields = envelope if isinstance(envelope, dict) else {}
    try:
        check_nesting(envelope)
        # Read as any kind of message, a request with a bad id would pass for a notification.
        if "id" in fields and "method" in fields and not str(fields["method"]).startswith("notifications/"):
            return types.JSONRPCRequest.model_validate(envelope)
        return types.jsonrpc_message_adapter.validate_python(envelope)
    except ToolError as error:
        raise _refusal(error, fields.get("id"), fields.get("method") == _CALL) from None
    except ValueError:
        shape = '{"jsonrpc": "2.0", "id": 1, "method": "NAME", "params": {...}}'
        fault = ToolError("invalid_request", f"A request is {shape}. Its id is a string or a whole number.")
        raise _refusal(fault, fields.get("id"), is_call=False) from None


def _refusal(error: ToolError, request_id: Any, is_call: bool) -> Refused:
    if type(request_id) not in (str, int, float):
        request_id = None
    if is_call and request_id is not None:
        # A model sees a result, and can mend its call. Revisions before 2026-07-28 ignore `resultType`.
        return Refused(request_id, result=_failure(error) | {"resultType": "complete"})
    code = types.PARSE_ERROR if error.code == "invalid_json" else types.INVALID_REQUEST
    return Refused(request_id, error={"code": code, "message": error.message, "data": error.to_json()})


def _failure(error: ToolError) -> dict[str, Any]:
    """Without `structuredContent`, which clients would hold to the output schema."""
    return {"content": _content(error_text(error)), "isError": True}


def _content(text: str) -> list[dict[str, str]]:
    return [{"type": "text", "text": text}]
