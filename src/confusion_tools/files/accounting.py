"""Puts every row under one heading, so that read = scored + unlabelled + unmatched."""

from collections.abc import Iterable
from typing import NamedTuple


class Group(NamedTuple):
    """The rows that have the same actual cell, and are in the same files."""

    cell: str | None
    in_path: bool
    in_truth: bool
    in_baseline: bool
    rows: int
    value: str
    likeness: str

    @property
    def is_labelled(self) -> bool:
        return self.in_truth and bool(self.value)


def account(groups: Iterable[Group], keeps_missing: bool) -> dict[str, int]:
    accounting = dict.fromkeys(("read", "scored", "unlabelled", "unmatched", "missing"), 0)
    for group in groups:
        if group.is_labelled and not (group.in_path and group.in_baseline):
            accounting["missing"] += group.rows
        if group.in_path:
            accounting["read"] += group.rows
            accounting[_heading(group, keeps_missing)] += group.rows
    return accounting


def _heading(group: Group, keeps_missing: bool) -> str:
    if not group.is_labelled:
        return "unlabelled" if group.in_truth else "unmatched"
    return "scored" if group.in_baseline or keeps_missing else "unmatched"
