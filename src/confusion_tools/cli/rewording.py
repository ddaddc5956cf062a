"""A tool's words, which speak of inputs, as a person needs them: in flags. Quoted values stay as they are."""

import re
import shlex
from collections.abc import Collection

import orjson

from confusion_tools.cli.figures import Json
from confusion_tools.runtime.errors import ToolError

_QUOTED = r'"(?:[^"\\]|\\.)*"'
_PHRASES = {
    'rename: [{"from": ..., "to": ...}]': "--rename FROM TO",
    "a * in path": "a quoted * in FILE",
    "start confusion-tools with": "give",
    "Try again alone, or start confusion-tools with": "Give",
    "on the server's stderr": "above",
    "Call again": "Run this again",
}
# A name such as `labels` or `count` is also a plain word, and stands for the input only between these.
_BEFORE_A_NAME = r"\b(?:[Gg]ive|[Nn]eeds|This|which|with|else|both:|in|on|to|or|or a) $"
_AFTER_A_NAME = r"[.,:]|$| (?:or|for|lacks|needs)\b"
_TOKEN = re.compile(
    "|".join(map(re.escape, _PHRASES))
    + rf"|{_QUOTED}|(?<![\w-])(?P<name>[a-z]\w*)(?:: \[(?P<values>{_QUOTED}(?:, {_QUOTED})*)\])?"
)


def flag_of(name: str) -> str:
    return "--" + re.sub("[A-Z]", lambda capital: f"-{capital[0].lower()}", name)


def in_flags(text: str, names: Collection[str]) -> str:
    def reword(token: re.Match[str]) -> str:
        name = token["name"]
        if name not in names or name == "path":
            return _PHRASES.get(token[0], token[0])
        if token["values"]:
            return shlex.join([flag_of(name), *orjson.loads(f"[{token['values']}]")])
        before, after = text[: token.start()], text[token.end() :]
        is_input = not name.islower() or (
            re.search(_BEFORE_A_NAME, before) and re.match(_AFTER_A_NAME, after)
        )
        return flag_of(name) if is_input else name

    return _TOKEN.sub(reword, text)


def explain(error: ToolError, given: Json, names: Collection[str]) -> str:
    message = re.sub("^This (?=--)", "", in_flags(error.message, names))
    blamed = (error.path or "/path").split("/")[1]
    if blamed != "path" and flag_of(blamed) not in message:
        message = f"{flag_of(blamed)}: {message}"
    labels = given.get("labels", ())
    if "--labels" in message and len(labels) == 1 and "," in labels[0]:
        message += " Put spaces between labels, not commas."
    return message
