"""A file's columns, and the command to type once they are chosen. Which is which is never guessed."""

from collections.abc import Sequence

from confusion_tools.cli.figures import Json, amount, counted, omitted
from confusion_tools.cli.shortening import clip
from confusion_tools.cli.terminal.page import Column, Page
from confusion_tools.cli.terminal.provenance import add_reading, say_rest

_VALUE_WIDTH = 20
_VALUES_WIDTH = 40


def show(described: Json, given: Json, next_command: Sequence[str]) -> None:
    columns = described["columns"]
    count = len(columns) + omitted(described, "columns")
    page = Page(f"{given['path']}: {counted(described['rows'], 'row')} and {counted(count, 'column')}")
    add_reading(page, described["readAs"], given["path"])
    page.section()
    page.table(
        [Column("column", [column["name"] for column in columns])],
        [Column(name, [amount(column[name]) for column in columns]) for name in ("distinct", "empty")],
        remarks=Column("commonest values", [_commonest(column) for column in columns]),
    )
    say_rest(page, described, "columns", len(columns))
    page.section()
    page.say("Next, fill in the words in capitals:")
    page.command(next_command)
    page.print()


def _commonest(column: Json) -> str:
    values: list[str] = []
    for entry in column["top"]:
        value = clip(entry["value"], _VALUE_WIDTH)
        if len(", ".join([*values, value])) > _VALUES_WIDTH:
            break
        values.append(value)
    return ", ".join(values + ["…"] * (len(values) < column["distinct"]))
