"""Signs that a valid call is not the one that was meant. None is proof, so they warn and do not refuse."""

from collections.abc import Iterator

from confusion_tools.files.class_columns import PLACEHOLDER
from confusion_tools.files.names import folded
from confusion_tools.files.samples import Samples
from confusion_tools.runtime.errors import listing, quote

_COUNT_NAMES = frozenset({"n", "count", "cnt", "freq", "frequency", "count(*)", "count(1)", "count_star()"})
# Fewer could be chance.
_ENOUGH_SAMPLES = 10


def doubts(samples: Samples) -> list[str]:
    found = [doubt for column in samples.predictions for doubt in _class_under_another_name(samples, column)]
    if samples.number_field is None and samples.predictions == ["predicted"]:
        found += _unused_counts(samples)
    if samples.number_field == "confidence":
        found += _score_of_one_class(samples)
    return found


def _class_under_another_name(samples: Samples, column: str) -> Iterator[str]:
    session = samples.session
    unknown = f"FROM coded WHERE {column}_is_unknown"
    if not session.rows(f"{unknown} LIMIT 1"):
        return
    # EXCEPT alone gives the same rows, more slowly.
    unused = session.rows(
        f"SELECT DISTINCT actual_code FROM coded EXCEPT SELECT DISTINCT {column}_code FROM coded ORDER BY 1"
    )
    if not unused:
        return
    value, rows = session.row(
        f"SELECT {column}_value, sum(rows) {unknown} GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 1"
    )
    if rows >= _ENOUGH_SAMPLES:
        labels = listing([samples.classes.labels[code] for (code,) in unused])
        yield (
            f"Column {quote(samples.request[column])} never predicts {labels}, but often says "
            f"{quote(value)}, which is no class. If they mean the same, give rename."
        )


def _unused_counts(samples: Samples) -> Iterator[str]:
    names = [name for name in samples.rows.tables["path"].first.columns if folded(name) in _COUNT_NAMES]
    if names and samples.session.row("SELECT max(rows) FROM coded") == (1,):
        yield (
            f"Each row was scored as one sample, yet no two rows have the same labels. If column "
            f"{quote(names[0])} counts samples, a report needs count."
        )


def _score_of_one_class(samples: Samples) -> Iterator[str]:
    column = samples.request["confidence"]
    low = samples.session.rows(
        f"""SELECT predicted_code FROM coded WHERE predicted_code >= 0 GROUP BY 1
        HAVING sum(rows) >= {_ENOUGH_SAMPLES} AND max(highest) <= 0.5 ORDER BY 1"""
    )
    if low and len(low) == len(samples.classes.labels) - 1 and PLACEHOLDER not in column:
        yield (
            f"No prediction of {listing([samples.classes.labels[code] for (code,) in low])} has a confidence "
            f"above 0.5. If {quote(column)} is the probability of one fixed class, these figures are wrong. "
            f"With a column for each class, write {PLACEHOLDER} for the class in confidence."
        )
