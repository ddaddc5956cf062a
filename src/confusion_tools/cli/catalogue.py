"""`list` and `describe`."""

import sys
from argparse import ArgumentParser, Namespace
from textwrap import fill
from typing import Any

import orjson

from confusion_tools.cli.manual import manual_page
from confusion_tools.cli.options import UsageError, add_packs, runtime_from
from confusion_tools.runtime.errors import ToolError


def configure_list(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON, for programs")
    add_packs(parser)


def run_list(options: Namespace) -> int:
    tools = runtime_from(options).tools
    if options.json:
        fields = ("name", "title", "description", "whenToUse")
        print_json([{field: spec.document[field] for field in fields} for spec in tools])
    else:
        for spec in tools:
            _print_text(spec.name)
            _print_text(fill(spec.when_to_use, 80, initial_indent="    ", subsequent_indent="    "))
    return 0


def configure_describe(parser: ArgumentParser) -> None:
    parser.add_argument("tool", metavar="TOOL")
    configure_list(parser)


def run_describe(options: Namespace) -> int:
    try:
        spec = runtime_from(options).spec(options.tool)
    except ToolError as error:
        raise UsageError(error.message) from None
    if options.json:
        print_json(spec.document | {"inputSchema": spec.input_schema, "outputSchema": spec.output_schema})
    else:
        _print_text(manual_page(spec))
    return 0


def _print_text(text: str) -> None:
    """In UTF-8 like all other output, since the locale's encoding may lack a sign such as ÷."""
    sys.stdout.buffer.write(f"{text}\n".encode())


def print_json(value: Any) -> None:
    sys.stdout.buffer.write(orjson.dumps(value, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE))
