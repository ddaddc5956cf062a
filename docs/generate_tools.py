"""Writes tools.md from the specs. Run it after changing a built-in spec or schema."""

from pathlib import Path

from confusion_tools import Runtime
from confusion_tools.cli.manual import manual_page

INTRODUCTION = """\
<!-- Generated from tools/ and schemas/ by `python docs/generate_tools.py`. Edit those, not this. -->

# Tool reference

`confusion-tools describe TOOL` prints a tool's section, and with `--json` its schemas. An example's reply
may hold more fields than are shown. The `predictions_*` tools share the rules of
[prediction files](files.md).

- Rows are actual and columns are predicted, in `labels` order. No tool guesses an axis or a positive class.
- A zero denominator gives `null`, never 0.
- A rejection (abstention) is neither an error nor a dropped row.
- Unknown input fields are refused.

| Tool | Answers |
|---|---|
"""


def tool_reference() -> str:
    tools = Runtime().tools
    index = "\n".join(f"| [`{spec.name}`](#{spec.name}) | {spec.when_to_use} |" for spec in tools)
    return "\n\n".join([INTRODUCTION + index, *map(manual_page, tools)]) + "\n"


if __name__ == "__main__":
    Path(__file__).with_name("tools.md").write_text(tool_reference(), encoding="utf-8")
