"""`list` and `describe`."""

from argparse import ArgumentParser, Namespace
from textwrap import fill

from confusion_tools.cli.manual import manual_page
from confusion_tools.cli.options import UsageError, add_packs, runtime_from
from confusion_tools.cli.wire import claim_stdout, write_json
from confusion_tools.runtime.errors import ToolError


def configure_list(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON, for programs")
    add_packs(parser)


def run_list(options: Namespace) -> int:
    with claim_stdout() as output:
        tools = runtime_from(options).tools
        if options.json:
            fields = ("name", "title", "description", "whenToUse")
            write_json(output, [{field: spec.document[field] for field in fields} for spec in tools])
        else:
            for spec in tools:
                when = fill(spec.when_to_use, 80, initial_indent="    ", subsequent_indent="    ")
                output.write(f"{spec.name}\n{when}\n".encode())
    return 0


def configure_describe(parser: ArgumentParser) -> None:
    parser.add_argument("tool", metavar="TOOL")
    configure_list(parser)


def run_describe(options: Namespace) -> int:
    with claim_stdout() as output:
        try:
            spec = runtime_from(options).spec(options.tool)
        except ToolError as error:
            raise UsageError(error.message) from None
        if options.json:
            schemas = {"inputSchema": spec.input_schema, "outputSchema": spec.output_schema}
            write_json(output, spec.document | schemas)
        else:
            output.write(f"{manual_page(spec)}\n".encode())
    return 0
