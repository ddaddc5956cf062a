"""Finds what is wrong with a reply: its numbers, its schemas, then what it says."""

import json
from collections.abc import Iterator
from functools import cache
from math import copysign, isclose
from typing import Any

from jsonschema.protocols import Validator

from confusion_tools.conformance.cases import Outcome, Refusal
from confusion_tools.conformance.reference import validator_for, violations
from confusion_tools.conformance.wording import shown
from confusion_tools.runtime.catalogue import Spec
from confusion_tools.runtime.errors import pointer
from confusion_tools.runtime.limits import MAX_NESTING, MAX_NODES, MAX_SAFE_INTEGER
from confusion_tools.runtime.schemas import SchemaFolder

Reply = dict[str, Any]

_RELATIVE_TOLERANCE = 1e-9
# An input that fits its tool's schema has passed the checks that give the first three.
_NEVER_FOR_VALID_INPUT = ("invalid_json", "invalid_request", "unknown_tool", "internal_error")


def read_reply(line: bytes) -> Reply | None:
    """None if the line is no JSON object. NaN and -0 are kept, to be reported in their places."""
    try:
        reply = json.loads(line.decode(), parse_int=lambda text: -0.0 if text == "-0" else int(text))
    except (ValueError, RecursionError):
        return None
    return reply if isinstance(reply, dict) else None


def has_id(reply: Reply, ids: list[Any]) -> bool:
    return "id" in reply and not isinstance(reply["id"], bool) and reply["id"] in ids


def reply_faults(reply: Reply, expected: Outcome, spec: Spec | None) -> list[str]:
    """The faults of the first stage that has any, since each stage relies on the one before."""
    return (
        list(_unportable_values(reply))
        or [f"breaks the reply schema at {fault}" for fault in violations(_reply_validator(), reply)]
        or [*_outcome_faults(reply, expected), *_output_schema_faults(reply, spec)]
    )


def differences(found: Any, wanted: Any, path: str = "") -> Iterator[str]:
    """Objects may have more fields than are wanted. Lists may not have more entries."""
    if isinstance(found, dict) and isinstance(wanted, dict):
        for name, value in wanted.items():
            if name in found:
                yield from differences(found[name], value, path + pointer([name]))
            else:
                yield f"{path + pointer([name])}: missing; wanted {shown(value)}"
    elif isinstance(found, list) and isinstance(wanted, list):
        if len(found) != len(wanted):
            yield f"{path}: found {len(found):,} entries; wanted {len(wanted):,}"
            return
        for index, (item, value) in enumerate(zip(found, wanted, strict=True)):
            yield from differences(item, value, f"{path}/{index}")
    elif not _is_same_scalar(found, wanted):
        yield f"{path}: found {shown(found)}; wanted {shown(wanted)}"


def _is_same_scalar(found: Any, wanted: Any) -> bool:
    if _is_number(found) and _is_number(wanted):
        return isclose(found, wanted, rel_tol=_RELATIVE_TOLERANCE)
    return type(found) is type(wanted) and found == wanted


def _is_number(value: Any) -> bool:
    return type(value) in (int, float)


def _unportable_values(reply: Reply) -> Iterator[str]:
    nodes: list[tuple[tuple[str | int, ...], Any]] = [((), reply)]
    for steps, value in nodes:  # the list grows as it is walked
        if isinstance(value, dict | list):
            if len(steps) >= MAX_NESTING or len(nodes) + len(value) > MAX_NODES:
                yield f"the reply nests more than {MAX_NESTING} deep or has more than {MAX_NODES:,} nodes"
                return
            members = value.items() if isinstance(value, dict) else enumerate(value)
            nodes.extend(((*steps, step), member) for step, member in members)
        elif _is_number(value) and not _is_safe(value):
            wanted = "a finite number within ±(2^53 − 1), never -0.0"
            yield f"{pointer(steps)}: found {shown(value)}; wanted {wanted}"
        elif isinstance(value, str) and value.encode(errors="ignore").decode() != value:
            yield f"{pointer(steps)}: found a lone surrogate; wanted valid Unicode"


def _is_safe(number: float) -> bool:
    return abs(number) <= MAX_SAFE_INTEGER and (number != 0 or copysign(1, number) > 0)


def _outcome_faults(reply: Reply, expected: Outcome) -> Iterator[str]:
    error = reply.get("error")
    if "error" in expected:
        if error:
            yield from _refusal_faults(error, expected["error"])
        else:
            yield f"found a result; wanted {_described(expected['error'])}"
    elif "result" in expected:
        if error:
            yield f"found {_reported(error)}; wanted a result"
        else:
            yield from differences(reply["result"], expected["result"], "/result")
    elif error:
        is_this_limit = (error["code"], error.get("path")) == ("limit_exceeded", expected["withinLimit"])
        if is_this_limit or error["code"] in _NEVER_FOR_VALID_INPUT:
            yield f"found {_reported(error)}; the input fits the schema and its limits"


def _refusal_faults(error: dict[str, Any], wanted: Refusal) -> Iterator[str]:
    if error["code"] not in wanted["codes"] or (
        "paths" in wanted and error.get("path") not in wanted["paths"]
    ):
        yield f"found {_reported(error)}; wanted {_described(wanted)}"
    elif place := wanted.get("span"):
        start, end = error["span"]["start"], error["span"]["end"]
        if not (start <= end <= place["limit"] and start <= place["end"] and end >= place["start"]):
            yield (
                f"found the span {start} to {end}; wanted one inside the line that touches "
                f"{place['start']} to {place['end']}, in UTF-16 code units"
            )


def _reported(error: dict[str, Any]) -> str:
    place = f" at {shown(error['path'])}" if "path" in error else ""
    return f"{error['code']}{place} ({shown(error['message'])})"


def _described(refusal: Refusal) -> str:
    place = f" at {' or '.join(map(shown, refusal['paths']))}" if "paths" in refusal else ""
    return " or ".join(refusal["codes"]) + place


def _output_schema_faults(reply: Reply, spec: Spec | None) -> Iterator[str]:
    if spec and "result" in reply:
        for fault in violations(validator_for(spec.output_schema), {"result": reply["result"]}):
            yield f"breaks the output schema at {fault}"


@cache
def _reply_validator() -> Validator:
    return validator_for(SchemaFolder().load("shared/protocol.json#/$defs/reply"))
