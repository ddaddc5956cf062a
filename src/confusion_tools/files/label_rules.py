"""The label inputs of a call, cleaned as the cells are, and the SQL that makes a cell a label value."""

from typing import NamedTuple

from confusion_tools.files.reading import Reading
from confusion_tools.files.spelling import cleaned, likeness
from confusion_tools.files.sql import literal
from confusion_tools.runtime.errors import ToolError, quote

_SINGLE_LABELS = ("positive", "actualLabel", "predictedLabel")
_LABEL_LISTS = ("labels", "rejectLabels", "missingLabels")


class Spelling(NamedTuple):
    value: str
    # Equal for values that are alike.
    likeness: str


class LabelRules:
    def __init__(self, reading: Reading) -> None:
        request = reading.request
        self.matching: str = request.get("labelMatching", "auto")
        self.unknown_is_rejected = request.get("unknownAs") == "rejected"
        for field, needs_labels, why in [
            (
                "unknownAs",
                self.unknown_is_rejected,
                "or a class that the truth lacks would pass as abstention",
            ),
            ("ordinal", request.get("ordinal"), "from the lowest grade to the highest"),
        ]:
            if needs_labels and "labels" not in request:
                raise ToolError("invalid_input", f"This {field} needs labels: every class, {why}.", "/labels")

        renames = request.get("rename", ())
        given = [text for field in _LABEL_LISTS for text in request.get(field, ())]
        given += [request[field] for field in _SINGLE_LABELS if field in request]
        given += [text for rename in renames for text in rename.values()]
        self._spellings = _spell(reading, given)
        self.labels, self.reject_labels, missing = (
            [self.spelling(text) for text in request.get(field, ())] for field in _LABEL_LISTS
        )
        self._missing = [spelling.value for spelling in missing]
        self._renames: dict[str, str] = {}
        for index, rename in enumerate(renames):
            old, new = (self.spelling(rename[side]).value for side in ("from", "to"))
            if self._renames.setdefault(old, new) != new:
                message = f"{quote(old)} is already renamed to {quote(self._renames[old])}. Rename it once."
                raise ToolError("invalid_input", message, f"/rename/{index}/from")
        self._check_labels()

    def spelling(self, given: str) -> Spelling:
        return self._spellings[given]

    def value_sql(self, cell: str) -> str:
        """The cell cleaned and renamed. It is '' if empty."""
        value = f"coalesce({cleaned(cell)}, '')"
        changes = dict.fromkeys(self._missing, "")
        changes |= {old: "" if new in self._missing else new for old, new in self._renames.items()}
        if not changes:
            return value
        old, new = (", ".join(map(literal, side)) for side in (changes, changes.values()))
        return f"coalesce([{new}][list_position([{old}], {value})], {value})"

    def _check_labels(self) -> None:
        values = [spelling.value for spelling in self.labels]
        for index, value in enumerate(values):
            if not value or value in self._missing:
                message = f"{quote(value)} stands for an empty cell, so it cannot be a class."
            elif value in values[:index]:
                message = f"{quote(value)} is given twice: outer white space and Unicode form never matter."
            else:
                continue
            raise ToolError("invalid_input", message, f"/labels/{index}")


def _spell(reading: Reading, texts: list[str]) -> dict[str, Spelling]:
    if not texts:
        return {}
    given = reading.session.values({"text": "VARCHAR"}, [[text] for text in texts])
    found = reading.session.rows(
        f"SELECT text, value, {likeness('value')} FROM (SELECT text, {cleaned('text')} AS value FROM {given})"
    )
    return {text: Spelling(value, alike) for text, value, alike in found}
