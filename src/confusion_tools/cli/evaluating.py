"""`report`, `compare`, `thresholds` and `confidence`: each calls its tool, and shows the result to a person.

rich and matplotlib are imported only once there is something for them to show.
"""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from importlib import import_module
from typing import Any

from confusion_tools.cli.escapes import visible
from confusion_tools.cli.figures import Json, number, omitted
from confusion_tools.cli.flags import add_flags, command_words, input_from, required_flags
from confusion_tools.cli.options import UsageError, add_file_limits, runtime_from
from confusion_tools.cli.plots import PlotError, check_destination
from confusion_tools.cli.progress import reading_progress
from confusion_tools.cli.rewording import explain, flag_of
from confusion_tools.cli.terminal import MAX_TABLE_LABELS
from confusion_tools.cli.wire import write_json
from confusion_tools.runtime.dispatcher import Runtime
from confusion_tools.runtime.errors import ToolError
from confusion_tools.runtime.limits import MAX_LIST_ITEMS


def configure_report(parser: ArgumentParser) -> None:
    _configure(parser, "report", "a heat map of the table")
    parser.add_argument(
        "--rates",
        choices=("row", "column", "joint"),
        help="plot each cell as a share of its row, its column or all samples, not as a count",
    )


def configure_compare(parser: ArgumentParser) -> None:
    _configure(parser, "compare")


def configure_thresholds(parser: ArgumentParser) -> None:
    _configure(parser, "thresholds", "the ROC and precision-recall curves")


def configure_confidence(parser: ArgumentParser) -> None:
    _configure(parser, "confidence", "the reliability and risk-coverage curves")


def run_report(options: Namespace) -> int:
    if options.rates and options.plot is None:
        raise UsageError("--rates needs --plot")
    return _Evaluation("report", options).run(_report)


def run_compare(options: Namespace) -> int:
    return _Evaluation("compare", options).run(_decision)


def run_thresholds(options: Namespace) -> int:
    return _Evaluation("thresholds", options).run(_decision)


def run_confidence(options: Namespace) -> int:
    return _Evaluation("confidence", options).run(_decision)


def _configure(parser: ArgumentParser, command: str, plot: str = "") -> None:
    add_flags(parser, Runtime().spec(f"predictions_{command}").input_schema)
    parser.add_argument("--json", action="store_true", help="print the tool's result, for programs")
    parser.set_defaults(plot=None)
    if plot:
        parser.add_argument("--plot", metavar="OUT", help=f"also draw {plot} in a .png or .svg file")
    add_file_limits(parser)


class _Evaluation:
    """One run of a command. Its views are `show` in terminal/COMMAND.py and `draw` in plots/COMMAND.py."""

    def __init__(self, command: str, options: Namespace) -> None:
        self.command = command
        self.options = options
        self.runtime = runtime_from(options, default_roots=["."], confined=False)
        self.tool = f"predictions_{command}"
        self.schema = self.runtime.spec(self.tool).input_schema
        self.given = input_from(options, self.schema)

    def run(self, evaluate: Callable[["_Evaluation"], None]) -> int:
        if self.options.plot is not None:
            check_destination(self.options.plot)
        try:
            if missing := [name for name in required_flags(self.schema) if name not in self.given]:
                self._list_columns(missing)
            else:
                evaluate(self)
        except ToolError as error:
            return self._fail(explain(error, self.given, self.schema["properties"]))
        except PlotError as error:
            return self._fail(str(error))
        return 0

    def call(self, tool: str, input: Json) -> Any:
        with reading_progress() as progress:
            return self.runtime.call(tool, input, progress=progress)

    def show(self, result: Json) -> None:
        if self.options.json:
            write_json(sys.stdout.buffer, result)
        else:
            import_module(f"confusion_tools.cli.terminal.{self.command}").show(result, self.given)
        sys.stdout.flush()

    def draw(self, result: Json) -> None:
        import_module(f"confusion_tools.cli.plots.{self.command}").draw(result, self.given, self.options.plot)

    def _list_columns(self, missing: list[str]) -> None:
        fields = self.runtime.spec("predictions_describe").input_schema["properties"]
        source = {name: self.given[name] for name in fields if name in self.given}
        described = self.call("predictions_describe", source)
        if self.options.json:
            write_json(sys.stdout.buffer, described)
        else:
            from confusion_tools.cli.terminal.columns import show

            words = [f"confusion-tools {self.command}", *command_words(self.given, self.schema)]
            show(described, self.given, words)
        # A script that forgot a flag must not take the list for its answer.
        if len(missing) < len(required_flags(self.schema)) or self.options.plot is not None:
            sys.stdout.flush()
            raise UsageError(f"missing {' and '.join(map(flag_of, missing))}")

    def _fail(self, message: str) -> int:
        print(f"confusion-tools {self.command}: error: {visible(message)}", file=sys.stderr)
        return 1


def _decision(evaluation: _Evaluation) -> None:
    result = evaluation.call(evaluation.tool, evaluation.given)
    evaluation.show(result)
    if evaluation.options.plot is not None:
        evaluation.draw(result)


def _report(evaluation: _Evaluation) -> None:
    options = evaluation.options
    result = evaluation.call(evaluation.tool, evaluation.given)
    # A summary gives up its table first. Only a table that will be shown is worth a second read.
    size = omitted(result, "matrix")
    shown = MAX_LIST_ITEMS if options.plot is not None else 0 if options.json else MAX_TABLE_LABELS
    whole = result
    if 0 < size <= shown:
        whole = evaluation.call(evaluation.tool, evaluation.given | {"detail": "full"})
    evaluation.show(result if options.json else whole)
    if options.plot is None:
        return
    if "matrix" not in whole:
        raise PlotError(
            f"No plot was drawn: a heat map holds at most {MAX_LIST_ITEMS} labels, and this table has "
            f"{size:,}. Plot a column of coarser classes, or a file with fewer of them."
        )
    if options.rates:
        table = {"labels": whole["labels"], "matrix": [list(map(number, row)) for row in whole["matrix"]]}
        rates = evaluation.runtime.call(f"confusion_{options.rates}_rates", table)["rates"]
        whole = whole | {"rates": rates, "ratesOf": options.rates}
    evaluation.draw(whole)
