"""`serve` and `call`."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

import orjson

from confusion_tools.cli.options import UsageError, add_runtime_options, runtime_from
from confusion_tools.cli.wire import claim_stdin, claim_stdout
from confusion_tools.runtime.errors import ToolError
from confusion_tools.runtime.limits import MAX_BYTES
from confusion_tools.runtime.lines import serve


def configure_serve(parser: ArgumentParser) -> None:
    add_runtime_options(parser)


def run_serve(options: Namespace) -> int:
    with claim_stdin() as requests, claim_stdout() as replies:
        serve(runtime_from(options), requests, replies)
    return 0


def configure_call(parser: ArgumentParser) -> None:
    parser.add_argument("tool", metavar="TOOL")
    parser.add_argument("file", metavar="FILE", nargs="?", default="-", help="the input (default: stdin)")
    add_runtime_options(parser)


def run_call(options: Namespace) -> int:
    with claim_stdout() as replies:
        runtime = runtime_from(options, default_roots=["."])
        try:
            result = runtime.call_json(options.tool, _read_input(options.file))
        except ToolError as error:
            replies.write(orjson.dumps({"error": error.to_json()}, option=orjson.OPT_APPEND_NEWLINE))
            return 1
        replies.write(b'{"result":%b}\n' % result)
    return 0


def _read_input(file: str) -> bytes:
    """Reads just enough to know that an input is too large. As in `serve`, a last line end does not count."""
    longest = MAX_BYTES + len(b"\r\n") + 1
    try:
        with sys.stdin.buffer if file == "-" else Path(file).open("rb") as source:
            text = source.read(longest)
    except OSError as error:
        raise UsageError(f"cannot read {file}: {error.strerror}") from None
    return text if len(text) == longest else text.rstrip(b"\r\n")
