"""What every result says of its samples: how they were read, counted, merged, or found to be no class."""

from collections.abc import Sequence
from typing import Any

from confusion_tools.files.checks import check_samples
from confusion_tools.files.doubts import doubts
from confusion_tools.files.reading import Json, Reading
from confusion_tools.files.samples import Samples
from confusion_tools.files.spelling import shortened
from confusion_tools.files.table import Column

_LISTED_VALUES = 20
# Even a full result has to stay within the limits of a reply.
MAX_LISTED = 10_000
_UNKNOWN_LISTS = {"predicted": "unknownPredictions", "baseline": "baselineUnknownPredictions"}


def read_samples(reading: Reading, shown: Sequence[Column] = ()) -> tuple[Samples, Json]:
    """The checked samples, and the fields that tell of them. `omitted` counts what their lists lost."""
    samples = Samples(reading, shown)
    check_samples(samples)
    limit = MAX_LISTED if reading.request.get("detail") == "full" else _LISTED_VALUES
    omitted: dict[str, int] = {}

    def commonest(name: str, selections: list[str]) -> list[tuple[Any, ...]]:
        """Each selection gives a value, what it counts as, and its samples."""
        found = samples.session.rows(
            f"""WITH counted AS MATERIALIZED (
                SELECT value, target, sum(samples) AS n
                FROM ({" UNION ALL ".join(selections)}) t(value, target, samples) GROUP BY ALL)
            SELECT {shortened("value")}, target, n, (SELECT count(*) FROM counted)
            FROM (FROM counted ORDER BY n DESC, value LIMIT {limit}) ORDER BY n DESC, value, target"""
        )
        omitted[name] = found[0][3] - len(found) if found else 0
        return [entry[:3] for entry in found]

    merges = [
        f"SELECT {column}_value, {column}_merged_into, samples FROM coded WHERE {column}_merged_into NOTNULL"
        for column in ("actual", *samples.predictions)
    ]
    provenance: Json = {"warnings": warnings} if (warnings := doubts(samples)) else {}
    provenance |= {
        "accounting": samples.accounting,
        "classesFrom": "labels" if samples.rules.labels else "actual",
        "merged": [{"from": old, "to": new, "count": n} for old, new, n in commonest("merged", merges)],
    }
    for column in samples.predictions:
        name = _UNKNOWN_LISTS[column]
        unknown = commonest(name, [f"SELECT {column}_value, 0, samples FROM coded WHERE {column}_is_unknown"])
        provenance[name] = [{"value": value, "count": n} for value, _, n in unknown]
    return samples, provenance | samples.rows.read_as | {"omitted": omitted}
