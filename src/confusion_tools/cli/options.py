"""The options that several commands share, and the runtime that they describe."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from confusion_tools.runtime.dispatcher import Runtime
from confusion_tools.runtime.limits import DEFAULT_MEMORY_LIMIT_MB, DEFAULT_TIME_LIMIT_SECONDS


class UsageError(Exception):
    """The command line cannot be carried out. Exits 2."""


def add_packs(parser: ArgumentParser) -> None:
    parser.add_argument("--tools", action="append", default=[], metavar="DIR", help="add a tool pack")


def add_roots(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--root",
        action="append",
        default=[],
        metavar="DIR",
        help="a folder that tools may read (repeatable); relative paths start at the first",
    )


def add_file_limits(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--time-limit",
        type=float,
        default=DEFAULT_TIME_LIMIT_SECONDS,
        metavar="SECONDS",
        help="stop a call that reads files after this long (default: %(default)g)",
    )
    parser.add_argument(
        "--memory-limit",
        type=int,
        default=DEFAULT_MEMORY_LIMIT_MB,
        metavar="MB",
        help="the memory that reading may use before it spills to disk (default: %(default)s)",
    )


def add_runtime_options(parser: ArgumentParser) -> None:
    add_packs(parser)
    add_roots(parser)
    add_file_limits(parser)


def runtime_from(options: Namespace, default_roots: Sequence[str] = (), confined: bool = True) -> Runtime:
    """Takes whichever of the options above the command has."""
    given = vars(options)
    try:
        return Runtime(
            given.get("root") or default_roots,
            given.get("tools", ()),
            time_limit=given.get("time_limit", DEFAULT_TIME_LIMIT_SECONDS),
            memory_limit_mb=given.get("memory_limit", DEFAULT_MEMORY_LIMIT_MB),
            confined=confined,
        )
    except (OSError, ValueError) as error:
        raise UsageError(error) from None
