"""The one order in which any tool sorts text: numeric if all of it is numbers, else by code point."""

import re
from collections.abc import Collection
from decimal import Decimal

NUMBER_PATTERN = r"[+-]?([0-9]+(?:\.[0-9]*)?|\.[0-9]+)([eE][+-]?[0-9]{1,4})?"


def sorted_labels(labels: Collection[str]) -> list[str]:
    in_code_point_order = sorted(labels)
    if all(map(re.compile(NUMBER_PATTERN).fullmatch, labels)):
        return sorted(in_code_point_order, key=Decimal)
    return in_code_point_order
