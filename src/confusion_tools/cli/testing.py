"""`check` and `conformance`. Both load packs, whose prints must not reach stdout."""

import json
import re
from argparse import ArgumentParser, Namespace
from pathlib import Path
from threading import TIMEOUT_MAX
from typing import IO

from confusion_tools.cli.options import UsageError, add_packs, runtime_from
from confusion_tools.cli.wire import claim_stdout
from confusion_tools.conformance.cases import Case, json_line
from confusion_tools.conformance.linting import Lint
from confusion_tools.conformance.running import all_cases, run_cases
from confusion_tools.conformance.summary import has_passed, summary_json, summary_text
from confusion_tools.conformance.wording import escaped
from confusion_tools.runtime.catalogue import Spec
from confusion_tools.runtime.errors import ToolError

_DEFAULT_TIMEOUT_SECONDS = 10.0


def configure_check(parser: ArgumentParser) -> None:
    add_packs(parser)


def run_check(options: Namespace) -> int:
    packs = [Path(name).expanduser().resolve() for name in options.tools]
    for pack in packs:
        if not pack.is_dir():
            raise UsageError(f"the pack {pack} is not a folder")
    with claim_stdout() as output:
        lint = Lint(packs)
        lines = [f"{file}: note: {message}" for file, message in lint.notes]
        lines += [f"{file}: {message}" for file, message in lint.faults]
        verdict = f"FAILED: {len(lint.faults):,} fault(s)" if lint.faults else "PASSED: no faults"
        lines.append(f"{verdict} in {len(lint.specs):,} tools; {lint.examples_run:,} examples run")
        output.writelines(f"{escaped(line)}\n".encode() for line in lines)
    return 1 if lint.faults else 0


def configure_conformance(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s [options] [-- COMMAND ...]"
    parser.add_argument(
        "command", nargs="*", metavar="COMMAND", help="a JSON Lines server, run as given (default: this one)"
    )
    parser.add_argument(
        "--tool", action="append", metavar="NAME", help="test only this tool and the protocol (repeatable)"
    )
    parser.add_argument(
        "--timeout",
        type=float,
        default=_DEFAULT_TIMEOUT_SECONDS,
        metavar="SECONDS",
        help="how long a reply may take, start-up included (default: %(default)g)",
    )
    parser.add_argument("--json", action="store_true", help="print every verdict as JSON, for programs")
    parser.add_argument(
        "--dump",
        nargs="?",
        const="-",
        metavar="FILE",
        help="write the cases as JSON Lines (default: to stdout), and run nothing",
    )
    add_packs(parser)


def run_conformance(options: Namespace) -> int:
    if not 0 < options.timeout <= TIMEOUT_MAX:
        raise UsageError("--timeout must be a number of seconds above 0")
    with claim_stdout() as output:
        try:
            cases = all_cases(_chosen_specs(options))
            if options.dump:
                _dump(cases, options.dump, output)
                return 0
            verdicts = run_cases(cases, options.command, options.timeout)
        except re.error as error:
            raise UsageError(f"jsonschema cannot read the pattern {error.pattern!r}: {error}") from None
        # json escapes all but ASCII, so a server's control characters and lone surrogates do no harm.
        text = json.dumps(summary_json(verdicts), indent=2) + "\n" if options.json else summary_text(verdicts)
        output.write(text.encode())
    return 0 if has_passed(verdicts) else 1


def _chosen_specs(options: Namespace) -> list[Spec]:
    runtime = runtime_from(options)
    try:
        return [runtime.spec(name) for name in dict.fromkeys(options.tool or ())] or runtime.tools
    except ToolError as error:
        raise UsageError(error.message) from None


def _dump(cases: list[Case], file: str, stdout: IO[bytes]) -> None:
    lines = b"".join(json_line(case.to_json()) for case in cases)
    if file == "-":
        stdout.write(lines)
        return
    try:
        Path(file).write_bytes(lines)
    except OSError as error:
        raise UsageError(f"cannot write {file}: {error.strerror}") from None
