"""Cuts the lists of a result until it fits a model's context, and counts what each list lost."""

import json
from collections.abc import Iterator
from itertools import accumulate, takewhile
from typing import Any

from confusion_tools.handlers.tables import Json
from confusion_tools.runtime.limits import MAX_RESULT_CHARACTERS

# The rest is for the reply around the result, and for the counts in `omitted`.
_ROOM = MAX_RESULT_CHARACTERS - 400
_PROVENANCE_LISTS = ("merged", "unknownPredictions", "baselineUnknownPredictions")


def fits(result: Json) -> bool:
    return _length(result) <= _ROOM


def fitted(result: Json, *lists: str) -> Json:
    """Each list keeps its first entries. They share the room equally, and one that needs less leaves more."""
    if fits(result):
        return with_omitted(result)
    ends = {name: list(_ends(result[name])) for name in (*lists, *_PROVENANCE_LISTS) if result.get(name)}
    room = _ROOM - _length(result | {name: [] for name in ends})
    kept, lost = {}, {}
    for done, name in enumerate(sorted(ends, key=lambda name: ends[name][-1:] or [0])):
        share = room // (len(ends) - done)
        within = [end for end in ends[name] if end <= share]
        room -= within[-1] if within else 0
        kept[name], lost[name] = result[name][: len(within)], len(result[name]) - len(within)
    return with_omitted(result | kept, **lost)


def with_omitted(result: Json, **lost: int) -> Json:
    """Adds to the counts in `omitted`, which is last, and is there only if something was lost."""
    earlier = result.get("omitted", {})
    counts = {name: count for name in earlier | lost if (count := earlier.get(name, 0) + lost.get(name, 0))}
    return {key: value for key, value in result.items() if key != "omitted"} | (
        {"omitted": counts} if counts else {}
    )


def _ends(entries: list[Any]) -> Iterator[int]:
    return takewhile(lambda end: end <= _ROOM, accumulate(_length(entry) + len(", ") for entry in entries))


def _length(value: Any) -> int:
    """As a client would write it at its longest: with spaces, and with all but ASCII escaped."""
    return len(json.dumps(value))
