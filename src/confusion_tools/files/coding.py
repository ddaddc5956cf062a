"""SQL that keeps the scored samples of some rows, and gives each label cell its code.

COLUMN_code          the index of a class or, for a prediction, REJECTED or UNKNOWN
COLUMN_value         the value, unless it is exactly a class
COLUMN_merged_into   the class or reject label that the value is alike to
COLUMN_is_unknown    whether a prediction matched nothing, even where that counts as a rejection
"""

from collections.abc import Mapping

from confusion_tools.files.classes import REJECTED, UNKNOWN, Classes
from confusion_tools.files.engine import Session
from confusion_tools.files.label_rules import LabelRules
from confusion_tools.files.spelling import likeness, longest_alike


class Coding:
    def __init__(
        self, session: Session, rules: LabelRules, classes: Classes, actual_values: Mapping[str | None, str]
    ) -> None:
        """`actual_values` has the value of each actual cell that holds a label."""
        self._rules = rules
        codes, index, class_of = classes.codes, classes.index, classes.class_of
        self._longest_alike = longest_alike(max(map(len, codes)))
        self.actual_cells = session.values(
            {"cell": "VARCHAR", "code": "INTEGER", "value": "VARCHAR", "name": "VARCHAR"},
            [
                (
                    cell,
                    index[class_of[value]],
                    *((None, None) if value in index else (value, class_of[value])),
                )
                for cell, value in actual_values.items()
            ],
        )
        self._exact = session.values({"value": "VARCHAR", "code": "INTEGER"}, list(codes.items()))
        self._alike = session.values(
            {"likeness": "VARCHAR", "name": "VARCHAR", "code": "INTEGER"},
            [(key, name, codes[name]) for key, name in classes.alike.items()],
        )

    def apply(self, rows: str, scored: str, predictions: Mapping[str, str]) -> str:
        """`predictions` maps each column to the condition that a sample has a row in its file."""
        query = f"""SELECT r.* EXCLUDE (actual), a.code AS actual_code, a.value AS actual_value,
                a.name AS actual_merged_into
            FROM {rows} r JOIN {self.actual_cells} a ON r.actual IS NOT DISTINCT FROM a.cell WHERE {scored}"""
        no_class = REJECTED if self._rules.unknown_is_rejected else UNKNOWN
        for column, has_row in predictions.items():
            value = f"if({has_row}, {self._rules.value_sql(column)}, '')"
            # Likeness is slow, and most free text is too long to be alike to a class.
            may_be_alike = f"e.code IS NULL AND length(r.value) <= {self._longest_alike}"
            query = f"""SELECT r.* EXCLUDE (value), coalesce(e.code, l.code, {no_class}) AS {column}_code,
                    if(e.code >= 0, NULL, r.value) AS {column}_value, l.name AS {column}_merged_into,
                    e.code IS NULL AND l.code IS NULL AS {column}_is_unknown
                FROM (SELECT * EXCLUDE ({column}), {value} AS value FROM ({query})) r
                LEFT JOIN {self._exact} e ON r.value = e.value
                LEFT JOIN {self._alike} l ON if({may_be_alike}, {likeness("r.value")}, NULL) = l.likeness"""
        return query
