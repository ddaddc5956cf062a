"""Boils a file down to the commonest values of each column."""

from confusion_tools.files.reading import Json, Reading, reader
from confusion_tools.files.spelling import cleaned, shortened
from confusion_tools.files.table import Column
from confusion_tools.runtime.limits import MAX_SAFE_INTEGER

_TOP_VALUES = 10
# More than fit in a result.
_MAX_COLUMNS = 600


@reader
def read_columns(reading: Reading) -> Json:
    table = reading.table("path")
    every_name = table.gather_columns()
    names = every_name[:_MAX_COLUMNS]
    if not names:
        raise table.first.file.fault("it has no records with fields.")
    aliases = [f"v{position}" for position in range(len(names))]
    if len(table.sources) == 1:  # by position, since names may repeat
        rows = f"({table.first.select({alias: index for index, alias in enumerate(aliases)}, True)})"
    else:
        rows = table.select(
            {alias: Column(name, "/path") for alias, name in zip(aliases, names, strict=True)}
        )
    cells = f"""SELECT unnest({list(range(len(names)))}) AS position, unnest([{", ".join(aliases)}]) AS cell
        FROM {rows}"""
    number = "TRY_CAST(value AS DOUBLE)"
    is_number = f"coalesce(abs({number}) <= {MAX_SAFE_INTEGER}, false)"
    found = reading.session.rows(
        f"""SELECT position, count(value), sum(n), sum(if(value IS NULL, n, 0)),
            min(if(value IS NULL, NULL, {{rank: -n, value: {shortened("value")}}}), {_TOP_VALUES}),
            if(bool_and(value IS NULL OR {is_number}), [min({number}), max({number})], NULL)
        FROM (SELECT position, nullif({cleaned("cell")}, '') AS value, count(*) AS n FROM ({cells})
            GROUP BY ALL)
        GROUP BY position"""
    )
    columns = [{"name": name, "distinct": 0, "empty": 0, "top": []} for name in names]
    for position, distinct, _, empty, top, span in found:
        values = [{"value": entry["value"], "count": -entry["rank"]} for entry in top or ()]
        columns[position] |= {"distinct": distinct, "empty": empty, "top": values}
        columns[position] |= {"range": span} if distinct and span else {}
    return {
        "rows": found[0][2] if found else 0,
        "columns": columns,
        "readAs": table.read_as,
        "omitted": {"columns": len(every_name) - len(names)},
    }
