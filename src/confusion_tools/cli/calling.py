"""`serve` and `call`."""

from argparse import ArgumentParser, Namespace
from io import BufferedReader, FileIO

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
    with _open_input(options.file) as source, claim_stdout() as replies:
        runtime = runtime_from(options, default_roots=["."])
        try:
            result = runtime.call_json(options.tool, _read_input(source))
        except ToolError as error:
            replies.write(orjson.dumps({"error": error.to_json()}, option=orjson.OPT_APPEND_NEWLINE))
            return 1
        replies.write(b'{"result":%b}\n' % result)
    return 0


def _open_input(file: str) -> BufferedReader:
    try:
        return BufferedReader(claim_stdin() if file == "-" else FileIO(file))
    except OSError as error:
        raise UsageError(f"cannot read {file}: {error.strerror}") from None


def _read_input(source: BufferedReader) -> bytes:
    """Reads just enough to know that an input is too large. As in `serve`, a last line end does not count."""
    longest = MAX_BYTES + len(b"\r\n") + 1
    text = source.read(longest)
    return text if len(text) == longest else text.rstrip(b"\r\n")
