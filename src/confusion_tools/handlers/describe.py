"""A file's columns, with as many of their commonest values as fit."""

from confusion_tools.handlers.fitting import fits, fitted, with_omitted
from confusion_tools.handlers.tables import Json

# Where no value repeats, a few show what the column holds.
_EXAMPLES = 3


def describe(file: Json) -> Json:
    columns = [
        column | {"top": column["top"][:_EXAMPLES]}
        if column["distinct"] + column["empty"] == file["rows"] > len(column["top"])
        else column
        for column in file["columns"]
    ]
    result = file | {"columns": columns}
    # Every column's name is worth more than any column's values.
    for kept in (5, 3, 1, 0):
        if fits(result):
            break
        shorter = [column | {"top": column["top"][:kept]} for column in columns]
        lost = sum(len(column["top"][kept:]) for column in columns)
        result = with_omitted(file | {"columns": shorter}, top=lost)
    return fitted(result, "columns")
