"""Which classes there are, and which spellings stand for each. A prediction never makes a class."""

from collections import defaultdict
from collections.abc import Mapping

from confusion_tools.files.label_rules import LabelRules, Spelling
from confusion_tools.runtime.errors import ToolError, choices, listing, quote
from confusion_tools.runtime.ordering import sorted_labels

MAX_CLASSES = 10_000
# The codes of predictions that are no class. A class's code is its index.
REJECTED = -1
UNKNOWN = -2
_MAYBE_GAPS = frozenset({"na", "n/a", "#n/a", "nan", "null"})


class Classes:
    def __init__(self, actual: Mapping[Spelling, int], rules: LabelRules) -> None:
        """`actual` holds the truth's values that are not empty, each with its number of rows."""
        self._rules = rules
        self._given = {spelling.value for spelling in rules.labels}
        self._refuse_possible_gaps(actual)
        # The class that each actual value stands for.
        self.class_of = self._merge(actual)
        if rules.labels:
            self._refuse_outsiders()
            self.labels = [spelling.value for spelling in rules.labels]
        else:
            self.labels = sorted_labels(set(self.class_of.values()))
        if len(self.labels) > MAX_CLASSES:
            raise too_many_classes()
        self.index = {label: position for position, label in enumerate(self.labels)}

        spellings = rules.labels or [spelling for spelling in actual if spelling.value in self.index]
        self.codes = (
            self.index | {spelling.value: REJECTED for spelling in rules.reject_labels} | {"": REJECTED}
        )
        self._class_alike = self._unambiguous(spellings, self.index)
        # The one class or reject label that each likeness points to.
        self.alike = self._unambiguous([*spellings, *rules.reject_labels], self.codes)
        self.unknown_label, self.reject_label = map(self._unused_name, ("(unknown)", "(rejected)"))

    def find(self, given: str) -> int | None:
        """The class that an input such as `positive` names, matched as a prediction is."""
        value, likeness = self._rules.spelling(given)
        return self.index.get(value if value in self.index else self._class_alike.get(likeness, ""))

    def not_a_class(self, given: str, pointer: str) -> ToolError:
        message = f"{quote(given)} is not a class. {choices(given, self.labels, 'classes')}"
        return ToolError("invalid_input", message, pointer)

    def _refuse_possible_gaps(self, actual: Mapping[Spelling, int]) -> None:
        gaps = {
            spelling.value: rows
            for spelling, rows in sorted(actual.items())
            if spelling.value.lower() in _MAYBE_GAPS and spelling.value not in self._given
        }
        if gaps:
            raise ToolError(
                "ambiguous_labels",
                f"The actual column has {listing(gaps)} in {sum(gaps.values()):,} row(s): a class, or a gap? "
                f"If a gap, give missingLabels: [{listing(gaps)}]. If a class, list every class in labels.",
                "/actual",
            )

    def _merge(self, actual: Mapping[Spelling, int]) -> dict[str, str]:
        class_of = {spelling.value: spelling.value for spelling in actual}
        if self._rules.matching == "exact":
            return class_of
        families, labels_like = defaultdict(list), defaultdict(list)
        for spelling in sorted(actual, key=lambda spelling: (-actual[spelling], spelling)):
            families[spelling.likeness].append(spelling.value)
        for spelling in self._rules.labels:
            labels_like[spelling.likeness].append(spelling.value)
        for likeness, values in families.items():
            strays = [value for value in values if value not in self._given]
            targets = labels_like[likeness] or values[:1]
            if self._rules.matching == "loose" and len(targets) == 1:
                class_of |= dict.fromkeys(strays, targets[0])
            elif strays and len(values) > 1:
                raise ToolError(
                    "ambiguous_labels",
                    f"The actual column has {listing(values)}, which may be one class or several. To merge "
                    'them, give labelMatching "loose" or a rename. To keep them apart, give "exact".',
                    "/actual",
                )
        return class_of

    def _refuse_outsiders(self) -> None:
        if outsiders := sorted(set(self.class_of.values()) - self._given):
            raise ToolError(
                "invalid_input",
                f"The actual column has {listing(outsiders)}, which labels lacks. "
                f"{choices(outsiders[0], [label.value for label in self._rules.labels], 'labels')} "
                "Add them to labels or missingLabels, or rename them.",
                "/labels",
            )

    def _unambiguous(self, spellings: list[Spelling], codes: Mapping[str, int]) -> dict[str, str]:
        if self._rules.matching == "exact":
            return {}
        targets: dict[str, dict[int, str]] = defaultdict(dict)
        for value, likeness in spellings:
            targets[likeness].setdefault(codes[value], value)
        return {
            likeness: name
            for likeness, names in targets.items()
            if len(names) == 1
            for name in names.values()
        }

    def _unused_name(self, name: str) -> str:
        while name in self.index:
            name = f"({name})"
        return name


def too_many_classes() -> ToolError:
    message = (
        f"The actual column has more than {MAX_CLASSES:,} distinct values. Is it the column of true labels?"
    )
    return ToolError("limit_exceeded", message, "/actual")
