"""The server as a process, and clients that send it raw bytes."""

import json
import subprocess
import time
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from threading import Timer
from urllib.parse import urlsplit

from support import COMMAND, SAMPLES

PACK = Path(__file__).parent / "pack"
SERVER = [*COMMAND, "mcp", "--root", str(SAMPLES), "--tools", str(PACK)]
HANDSHAKE, STATELESS = "2025-11-25", "2026-07-28"
TABLE = {"matrix": [[2, 1], [0, 1]], "labels": ["a", "b"]}
RATES = {"result": {"rates": [[1, 0.5], [0, 0.5]]}}
# Only a broken server takes this long. It turns a hang into a failure.
PATIENCE_SECONDS = 240


def message(method, params=None, **members):
    return json.dumps({"jsonrpc": "2.0", **members, "method": method, "params": params or {}}).encode()


def call(tool, arguments, id=7, revision=HANDSHAKE):
    """`arguments` may be bytes, which need not be JSON."""
    params = {"name": tool, "arguments": "ARGUMENTS"}
    if revision == STATELESS:
        params["_meta"] = {
            "io.modelcontextprotocol/protocolVersion": STATELESS,
            "io.modelcontextprotocol/clientCapabilities": {},
        }
    text = arguments if isinstance(arguments, bytes) else json.dumps(arguments).encode()
    return message("tools/call", params, id=id).replace(b'"ARGUMENTS"', text)


def wait_for(file):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not file.exists():
        assert time.monotonic() < deadline, f"{file.name} never appeared"
        time.sleep(0.01)


@contextmanager
def started(*options):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([*SERVER, *options], **pipes) as process:
        watchdog = Timer(PATIENCE_SECONDS, process.kill)
        watchdog.start()
        try:
            yield process
        finally:
            watchdog.cancel()
            process.kill()


def complaints(process):
    return [line for line in process.stderr.read().decode().splitlines() if not line.startswith("a stray")]


class StdioPeer:
    def __init__(self, process, revision=HANDSHAKE):
        self.process = process
        self.revision = revision
        if revision == HANDSHAKE:
            client = {"capabilities": {}, "clientInfo": {"name": "tests", "version": "1"}}
            self.ask(message("initialize", {"protocolVersion": revision, **client}, id=0))
            self.send(message("notifications/initialized"))

    def send(self, *lines):
        self.process.stdin.writelines(part for line in lines for part in (line, b"\n"))
        self.process.stdin.flush()

    def receive(self):
        return json.loads(self.process.stdout.readline())

    def ask(self, text, tool=None):
        self.send(text)
        return self.receive()


class HttpPeer:
    def __init__(self, url, revision=HANDSHAKE):
        self.url = urlsplit(url)
        self.revision = revision

    def post(self, text, tool=None, headers=None, path=None):
        """Returns the open connection."""
        usual = {
            "Content-Type": "application/json",
            "Accept": "application/json, text/event-stream",
            "MCP-Protocol-Version": self.revision,
        }
        routing = {"Mcp-Method": "tools/call", "Mcp-Name": tool} if tool else {}
        connection = HTTPConnection(self.url.netloc, timeout=PATIENCE_SECONDS)
        connection.request("POST", path or self.url.path, text, usual | routing | (headers or {}))
        return connection

    def ask(self, text, tool=None):
        return json.loads(response_on(self.post(text, tool))[1])


def response_on(connection):
    response = connection.getresponse()
    try:
        return response.status, response.read()
    finally:
        connection.close()


def announced_url(process):
    line = next(line for line in process.stderr if line.startswith(b"Serving"))
    return line.split()[-1].decode()
