"""`mcp` and `export`."""

import gc
import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager

from confusion_tools.agents import FORMATS, export_tools
from confusion_tools.cli.options import UsageError, add_packs, add_runtime_options, runtime_from
from confusion_tools.cli.wire import claim_stdin, claim_stdout, write_json

_HIGHEST_PORT = 65_535


def configure_mcp(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--http",
        type=int,
        metavar="PORT",
        help="serve Streamable HTTP on 127.0.0.1 at /mcp, not stdio; 0 takes a free port",
    )
    add_runtime_options(parser)


def run_mcp(options: Namespace) -> int:
    if options.http is None:
        _serve_stdio(options)
    else:
        _serve_http(options)
    return 0


def _serve_stdio(options: Namespace) -> None:
    # Never closed: after an interrupt, closing would wait for the thread that is blocked on them.
    requests, replies = claim_stdin(), claim_stdout()
    runtime = runtime_from(options)
    with _collector_paused():
        from confusion_tools.agents.mcp.server import open_server
        from confusion_tools.agents.mcp.stdio import serve_stdio
    with open_server(runtime) as server:
        serve_stdio(server, requests, replies)


def _serve_http(options: Namespace) -> None:
    if not 0 <= options.http <= _HIGHEST_PORT:
        raise UsageError(f"the port must be from 0 to {_HIGHEST_PORT}, not {options.http}")
    claim_stdout().close()
    runtime = runtime_from(options)
    with _collector_paused():
        from confusion_tools.agents.mcp.http import listen, serve_http, url_of
        from confusion_tools.agents.mcp.server import open_server
    try:
        listener = listen(options.http)
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno else error
        raise UsageError(
            f"cannot listen on port {options.http}: {reason}. --http 0 takes a free one"
        ) from None
    with open_server(runtime) as server:
        print(f"Serving MCP at {url_of(listener)}", file=sys.stderr, flush=True)
        serve_http(server, listener)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Importing the SDK builds hundreds of models. None is garbage, now or in any later collection."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def configure_export(parser: ArgumentParser) -> None:
    parser.add_argument("--format", required=True, choices=FORMATS, help="whose definitions to print")
    add_packs(parser)


def run_export(options: Namespace) -> int:
    with claim_stdout() as replies:
        write_json(replies, export_tools(runtime_from(options), options.format))
    return 0
