"""Parses the command line and runs one command. Only replies go to stdout."""

import argparse
import gc
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

from confusion_tools import PackError, __version__
from confusion_tools.cli.options import UsageError

# Each command's module and line of help. The module has `configure_COMMAND` and `run_COMMAND`.
_COMMANDS = {
    "report": ("evaluating", "how good the model in a prediction file is, and where it fails"),
    "compare": ("evaluating", "whether one model is more accurate than another"),
    "thresholds": ("evaluating", "how well a score separates a class, and which threshold to use"),
    "confidence": ("evaluating", "calibration, and how much can be automated"),
    "mcp": ("agents", "serve the tools over MCP"),
    "serve": ("calling", "answer JSON Lines requests on stdin and stdout"),
    "call": ("calling", "call one tool on one JSON input"),
    "list": ("catalogue", "list the tools"),
    "describe": ("catalogue", "show one tool's manual, schemas and example"),
    "export": ("agents", "print the tool definitions in a vendor's format"),
    "check": ("testing", "lint the specs and schemas, and run their examples"),
    "conformance": ("testing", "test an implementation of serve"),
}
_INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    # JSON values hold no cycles, and at the default threshold parsing a large request is mostly collection.
    gc.set_threshold(200_000)
    # Clients stop a server with SIGTERM, and a call that reads files has temporary ones to remove.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        status = _run(words)
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        # Python would try stdout again at exit, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0


def _run(words: list[str]) -> int:
    if not words or words[0] not in _COMMANDS:
        _overview().parse_args(words)  # exits with the help, the version or a usage error
    command = words[0]
    module_name, summary = _COMMANDS[command]
    module = import_module(f"confusion_tools.cli.{module_name}")
    parser = argparse.ArgumentParser(f"confusion-tools {command}", description=summary, allow_abbrev=False)
    getattr(module, f"configure_{command}")(parser)
    # Intermixed, so that options may stand between TOOL and FILE. It would mistake a "--" for nothing.
    options = (parser.parse_args if "--" in words else parser.parse_intermixed_args)(words[1:])
    try:
        status: int = getattr(module, f"run_{command}")(options)
    except (UsageError, PackError) as error:
        parser.exit(2, f"{parser.prog}: error: {error}\n")
    return status


def _overview() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "confusion-tools",
        description="Classifier evaluation that agents and people can trust.",
        epilog="Options follow the command: see confusion-tools COMMAND --help.",
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for command, (_, summary) in _COMMANDS.items():
        commands.add_parser(command, help=summary)
    return parser
