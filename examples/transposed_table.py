"""Accuracy cannot catch a transposed table, but the class counts can.

The six samples are invented: they test arithmetic, and say nothing of a model.
"""

from confusion_tools import Runtime

LABELS = ["cat", "dog", "bird"]
TRUE_COUNTS = [3, 2, 1]
RIGHT = [[1, 2, 0], [0, 2, 0], [1, 0, 0]]
TRANSPOSED = [list(column) for column in zip(*RIGHT, strict=True)]

runtime = Runtime()

for name, matrix in (("The right table", RIGHT), ("Its transpose, taken for the right one", TRANSPOSED)):
    table = {"matrix": matrix, "labels": LABELS}
    report = runtime.call("confusion_report", table | {"rowsAre": "actual", "cells": "counts"})
    print(f"{name}: accuracy {report['accuracy']['exact']}")
    for entry in report["classes"]:
        precision, recall = (entry[ratio].get("exact", "undefined") for ratio in ("precision", "recall"))
        print(f"  {entry['label']:<5} precision {precision:<10} recall {recall}")
    axes = runtime.call("confusion_check_axes", table | {"actualCounts": TRUE_COUNTS})
    print(f"  Row totals {axes['rowTotals']} against the true counts {TRUE_COUNTS}: {axes['verdict']}\n")

print("Transposing keeps the diagonal, and so the accuracy. It swaps precision and recall.")
