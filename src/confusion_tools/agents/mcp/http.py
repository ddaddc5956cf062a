"""MCP over Streamable HTTP: stateless, on loopback only, with a JSON reply to each POST."""

import asyncio
import socket
from http import HTTPStatus
from typing import Any

import orjson
import uvicorn
from mcp.server import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.server.transport_security import TransportSecurityMiddleware, TransportSecuritySettings
from starlette.applications import Starlette
from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import Message, Receive, Scope, Send

from confusion_tools.agents.mcp.exchange import Exchange, Refused, current_exchange
from confusion_tools.runtime.limits import MAX_BYTES
from confusion_tools.runtime.parsing import PEEKED_BYTES
from confusion_tools.runtime.threads import in_background

_ADDRESS = "127.0.0.1"
_PATH = "/mcp"
# Any other Host or Origin is a web page that reaches for this machine through the user's browser.
_LOCAL_HOSTS = [name + port for name in (_ADDRESS, "localhost", "[::1]") for port in ("", ":*")]
_SECURITY = TransportSecuritySettings(
    allowed_hosts=_LOCAL_HOSTS, allowed_origins=[f"http://{host}" for host in _LOCAL_HOSTS]
)


def listen(port: int) -> socket.socket:
    """Port 0 takes any free one."""
    listener = socket.create_server((_ADDRESS, port))
    # Connections inherit this. Without it, a reply's body waits 40 ms for its head to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener


def url_of(listener: socket.socket) -> str:
    return f"http://{_ADDRESS}:{listener.getsockname()[1]}{_PATH}"


def serve_http(server: Server[Any], listener: socket.socket) -> None:
    """Until an interrupt. The calling thread only waits for it, so no slow call can delay the end."""
    sdk = StreamableHTTPSessionManager(
        server, json_response=True, stateless=True, security_settings=_SECURITY
    )
    routes = [Route(_PATH, _Endpoint(sdk), methods=["POST", "GET", "DELETE"])]
    application = Starlette(routes=routes, lifespan=lambda _: sdk.run())
    config = uvicorn.Config(application, log_level="warning", ws="none", proxy_headers=False)
    in_background(lambda: uvicorn.Server(config).run([listener])).result()


class _Endpoint:
    """Stands between the client and the SDK's transport, which gets and gives only envelopes."""

    def __init__(self, sdk: StreamableHTTPSessionManager) -> None:
        self._sdk = sdk
        self._security = TransportSecurityMiddleware(_SECURITY)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["method"] == "POST":
            response = await self._answer(Request(scope, receive))
            await response(scope, receive, send)
        else:
            await self._sdk.handle_request(scope, receive, send)

    async def _answer(self, request: Request) -> Response:
        if forbidden := await self._security.validate_request(request, is_post=True):
            return forbidden
        try:
            exchange = Exchange(await _bounded_body(request))
        except ClientDisconnect:
            return Response(status_code=HTTPStatus.BAD_REQUEST)
        except Refused as refused:
            status = HTTPStatus.BAD_REQUEST if refused.is_protocol_error else HTTPStatus.OK
            return Response(refused.reply, status, media_type="application/json")
        watching = asyncio.create_task(_cancel_on_disconnect(request, exchange))
        token = current_exchange.set(exchange)
        try:
            status_code, headers, body = await self._ask_sdk(request.scope, orjson.dumps(exchange.envelope))
            if status_code == HTTPStatus.OK:
                body = exchange.reply(orjson.loads(body))
        finally:
            current_exchange.reset(token)
            watching.cancel()
            exchange.close()
        return Response(body, status_code, headers)

    async def _ask_sdk(self, scope: Scope, envelope: bytes) -> tuple[int, MutableHeaders, bytes]:
        inbox: asyncio.Queue[Message] = asyncio.Queue()
        outbox: asyncio.Queue[Message] = asyncio.Queue()
        inbox.put_nowait({"type": "http.request", "body": envelope})
        await self._sdk.handle_request(
            {**scope, "headers": _without_length(scope).raw}, inbox.get, outbox.put
        )
        start, *parts = (outbox.get_nowait() for _ in range(outbox.qsize()))
        return start["status"], _without_length(start), b"".join(part.get("body", b"") for part in parts)


async def _bounded_body(request: Request) -> bytes:
    """A body past the size limit loses its middle, as a line does on stdio."""
    head, tail = bytearray(), b""
    async for chunk in request.stream():
        if len(head) <= MAX_BYTES:
            head += chunk
        else:
            tail = (tail + chunk)[-PEEKED_BYTES:]
    return b"".join([head, tail])


async def _cancel_on_disconnect(request: Request, exchange: Exchange) -> None:
    """With no session to tell clients' ids apart, closing the connection is the only way to cancel."""
    await request.receive()
    exchange.is_cancelled = True


def _without_length(message: Message) -> MutableHeaders:
    headers = MutableHeaders(raw=list(message["headers"]))
    del headers["content-length"]
    return headers
