"""Times confusion-tools beside its peers, prints Markdown, and exits 1 if a required ratio is missed."""

import argparse
import os
import platform
import sys
from importlib.metadata import PackageNotFoundError, version

from benchmarks.race import FULL, QUICK, BenchmarkError
from benchmarks.scoreboard import Scoreboard
from benchmarks.suites import mcp, report, serve, thresholds, wide

SUITES = {"serve": serve, "mcp": mcp, "report": report, "thresholds": thresholds, "wide": wide}
_LIBRARIES = "duckdb fastmcp jsonschema mcp numpy orjson pandas polars pycm pydantic scikit-learn"


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"of {', '.join(SUITES)}; all by default")
    parser.add_argument(
        "--quick", action="store_true", help="a smoke run on small inputs; it judges no target"
    )
    parser.add_argument(
        "--huge", action="store_true", help="add the report on 50 million rows (1.7 GB of disk)"
    )
    options = parser.parse_args()
    if unknown := set(options.suites) - SUITES.keys():
        parser.error(f"no suite {', '.join(sorted(unknown))}; choose from {', '.join(SUITES)}")
    try:
        versions = ", ".join(f"{name} {version(name)}" for name in _LIBRARIES.split())
    except PackageNotFoundError as error:
        parser.error(f"{error.name} is not installed. Use: pip install -e '.[bench]'")
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    print(f"{machine}, Python {platform.python_version()}; {versions}.")
    board, effort = Scoreboard(judged=not options.quick), QUICK if options.quick else FULL
    for name in options.suites or SUITES:
        print(f"\n## {name}\n\n{SUITES[name].__doc__.strip()}\n", flush=True)
        try:
            print(SUITES[name].run(board, effort), flush=True)
            if name == "report" and options.huge:
                print(f"\n{report.run_huge(board, effort)}", flush=True)
        except BenchmarkError as error:
            parser.exit(2, f"{name}: {error}\n")
    if board.misses:
        print("\n## Missed\n", *(f"- {miss}" for miss in board.misses), sep="\n")
    return 1 if board.misses else 0


if __name__ == "__main__":
    sys.exit(main())
