"""From class scores to a report in Python, with the unsure samples set aside. The scores are invented."""

from confusion_tools import Runtime, ToolError

runtime = Runtime()

table = runtime.call(
    "confusion_from_scores",
    {
        "scores": [[0.9, 0.1], [0.8, 0.2], [0.55, 0.45], [0.75, 0.25], [0.1, 0.9]],
        "labels": ["ham", "spam"],
        "actual": ["ham", "ham", "ham", "spam", "spam"],
        "threshold": 0.7,
        "rejectLabel": "unsure",
    },
)
report_input = {field: table[field] for field in ("matrix", "labels", "rejectLabel")}

try:
    runtime.call("confusion_report", report_input)
except ToolError as error:
    print(f"The orientation is never guessed: {error.code} at {error.path}")

report = runtime.call("confusion_report", report_input | {"rowsAre": "actual", "cells": "counts"})
print(f"{report['correct']} correct, {report['wrong']} wrong, {report['rejected']} rejected")
for name, ratio in report["answered"].items():
    low, high = ratio["interval"]
    print(f"Answered {name}: {ratio['exact']} (95% interval {low:.2f} to {high:.2f})")
