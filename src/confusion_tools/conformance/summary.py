"""The verdicts of a run, for people and for programs."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, get_args

from confusion_tools.conformance.running import Status, Verdict
from confusion_tools.conformance.wording import escaped, excerpt

_STATUS_WORDS = {"notRun": "not run"}
# One mistake tends to fail many cases, and many places in each.
_SHOWN_FAILURES_PER_GROUP = 5
_SHOWN_REASONS = 3
_KEPT_REASONS = 20


def has_passed(verdicts: Sequence[Verdict]) -> bool:
    return all(verdict.status in ("passed", "skipped") for verdict in verdicts)


def summary_json(verdicts: Sequence[Verdict]) -> dict[str, Any]:
    counts = Counter(verdict.status for verdict in verdicts)
    cases = [
        {"tool": case.spec and case.spec.name, "name": case.name, "status": status}
        | ({"reasons": reasons[:_KEPT_REASONS]} if reasons else {})
        for case, status, reasons in verdicts
    ]
    return {
        "ok": has_passed(verdicts),
        **{status: counts[status] for status in get_args(Status)},
        "cases": cases,
    }


def summary_text(verdicts: Sequence[Verdict]) -> str:
    groups = defaultdict(list)
    for verdict in verdicts:
        groups[verdict.case.group].append(verdict)
    width = max(map(len, groups))
    failures = [line for group in groups.values() for line in _failures(group)]
    table = [f"{name:{width}}  {_tally(group)}" for name, group in groups.items()]
    excuses = dict.fromkeys(
        f"{_word(status).capitalize()}: {reasons[0]}."
        for _, status, reasons in verdicts
        if status in ("skipped", "notRun")
    )
    ending = f"{'PASSED' if has_passed(verdicts) else 'FAILED'}: {_tally(verdicts)}"
    return "".join(f"{escaped(line)}\n" for line in (*failures, *table, "", *excuses, ending))


def _failures(group: Sequence[Verdict]) -> Iterator[str]:
    failed = [verdict for verdict in group if verdict.status == "failed"]
    for case, _, reasons in failed[:_SHOWN_FAILURES_PER_GROUP]:
        yield f"FAIL {case.group}: {case.name}"
        yield f"    sent {excerpt(case.text) or 'nothing'}"
        yield from (f"    {reason}" for reason in reasons[:_SHOWN_REASONS])
        if len(reasons) > _SHOWN_REASONS:
            yield f"    and {len(reasons) - _SHOWN_REASONS:,} more"
        yield ""
    if unshown := failed[_SHOWN_FAILURES_PER_GROUP:]:
        yield f"{len(unshown):,} more failed in {unshown[0].case.group}; see --json."
        yield ""


def _tally(verdicts: Sequence[Verdict]) -> str:
    counts = Counter(verdict.status for verdict in verdicts)
    return ", ".join(f"{counts[status]:,} {_word(status)}" for status in get_args(Status) if counts[status])


def _word(status: Status) -> str:
    return _STATUS_WORDS.get(status, status)
