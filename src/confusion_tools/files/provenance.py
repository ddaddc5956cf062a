"""What every result says of its samples: how they were read, counted, merged, or found to be no class."""

from confusion_tools.files.checks import check_samples
from confusion_tools.files.reading import Json, Reading
from confusion_tools.files.samples import Samples
from confusion_tools.files.table import Column

LISTED_VALUES = 20
# Even a full result has to stay within the limits of a reply.
MAX_LISTED = 10_000
MAX_VALUE_CHARACTERS = 200
_UNKNOWN_LISTS = {"predicted": "unknownPredictions", "baseline": "baselineUnknownPredictions"}


def read_samples(reading: Reading, shown: tuple[Column, ...] = ()) -> tuple[Samples, Json]:
    """The checked samples, and the fields that tell of them. `omitted` counts what their lists lost."""
    samples = Samples(reading, shown)
    check_samples(samples)
    limit = MAX_LISTED if reading.request.get("detail") == "full" else LISTED_VALUES
    omitted: dict[str, int] = {}

    def commonest(name: str, values: str) -> list[tuple[str, str, int]]:
        found = samples.session.rows(
            f"""SELECT {shortened("value", MAX_VALUE_CHARACTERS)}, target, n, count(*) OVER () FROM (
                SELECT value, target, sum(samples) AS n FROM ({values}) t(value, target, samples) GROUP BY ALL)
            ORDER BY n DESC, value LIMIT {limit}"""
        )
        omitted[name] = found[0][3] - len(found) if found else 0
        return [entry[:3] for entry in found]

    merges = ["SELECT actual_value, actual_class, samples FROM coded WHERE actual_value <> actual_class"]
    merges += [
        f"SELECT {column}_value, {column}_merged_into, samples FROM coded WHERE {column}_merged_into IS NOT NULL"
        for column in samples.predictions
    ]
    merged = commonest("merged", " UNION ALL ".join(merges))
    provenance: Json = {
        "accounting": samples.accounting,
        "classesFrom": "labels" if samples.rules.labels else "actual",
        "merged": [{"from": value, "to": target, "count": count} for value, target, count in merged],
    }
    for column in samples.predictions:
        name = _UNKNOWN_LISTS[column]
        unknown = commonest(
            name, f"SELECT {column}_value, NULL, samples FROM coded WHERE {column}_is_unknown"
        )
        provenance[name] = [{"value": value, "count": count} for value, _, count in unknown]
    return samples, provenance | samples.rows.read_as | {"omitted": omitted}


def shortened(text: str, length: int) -> str:
    return f"CASE WHEN length({text}) > {length} THEN left({text}, {length - 1}) || '…' ELSE {text} END"
