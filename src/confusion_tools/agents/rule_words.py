"""Says in words the rules of a schema that an export has to drop, unless a description says them already."""

import re
from typing import Any

import orjson

from confusion_tools.runtime.limits import MAX_STRING_UNITS
from confusion_tools.runtime.schemas import Schema

# How a description may put a rule, with N for its number.
_AT_MOST = r"\b(?:at most|no more than|up to|\d to) N|\[[^][]*, N\]"
_AT_LEAST = r"\bat least N|N to \d|\[N, "
_NONNEGATIVE = r"non-?negative"

# Each keyword's sentence, and the pattern of a description that makes it needless.
_PHRASES = {
    "minimum": ("At least {}.", _AT_LEAST),
    "maximum": ("At most {}.", _AT_MOST),
    "exclusiveMinimum": ("Above {}.", r"\b(?:above|greater than) N"),
    "exclusiveMaximum": ("Below {}.", r"\b(?:below|less than) N"),
    "multipleOf": ("A multiple of {}.", r"\bmultiple of N"),
    "minItems": ("At least {} entries.", _AT_LEAST),
    "maxItems": ("At most {} entries.", _AT_MOST),
    "uniqueItems": ("No entry twice.", r"\b(?:distinct|unique)\b"),
    "minLength": ("At least {} characters.", _AT_LEAST),
    "maxLength": ("At most {} characters.", _AT_MOST),
    "x-maxUtf16Length": ("At most {} UTF-16 code units.", r"N UTF-16"),
    "pattern": ("Matches the regular expression {}.", r"N"),
    "format": ("In the format {}.", r"N"),
    "default": ("Default {}.", r"\bdefault"),
}
_NOT_EMPTY = ("Not empty.", rf"\bno[tn][ -]?empty|{_AT_LEAST}|\bat least one\b")
_NOT_RULES = frozenset({"title", "examples", "deprecated", "readOnly", "writeOnly"})
_NOTHING_TO_SAY = (
    ("minItems", 0),
    ("minLength", 0),
    ("uniqueItems", False),
    # The limit on every string is said once, for the whole input.
    ("maxLength", MAX_STRING_UNITS),
    ("x-maxUtf16Length", MAX_STRING_UNITS),
)


def in_words(rules: Schema, description: str) -> list[str]:
    sentences = [
        _sentence(keyword, rules[keyword], description)
        for keyword in _PHRASES
        if keyword in rules and (keyword, rules[keyword]) not in _NOTHING_TO_SAY
    ]
    if others := {keyword: rules[keyword] for keyword in sorted(rules.keys() - _PHRASES.keys() - _NOT_RULES)}:
        sentences.append(f"Must also meet the JSON Schema {_shown(others)}.")
    return list(filter(None, sentences))


def about_entries(description: str) -> str:
    """The phrases of a list's description that bound its numbers, and cannot be about its length."""
    return " ".join(re.findall(rf"\[[^][]*\]|{_NONNEGATIVE}", description, re.IGNORECASE))


def _sentence(keyword: str, rule: Any, description: str) -> str | None:
    sentence, said = _NOT_EMPTY if keyword in ("minItems", "minLength") and rule == 1 else _PHRASES[keyword]
    if keyword == "minimum" and rule == 0:
        said += f"|{_NONNEGATIVE}"
    # The number is whole: 128 is not found in 1,128, 1280 or 128.5.
    whole = rf"(?<![\d.,-])(?:{re.escape(str(rule))}|{re.escape(_shown(rule))})(?![.,]?\d)"
    if re.search(said.replace("N", whole), description, re.IGNORECASE):
        return None
    return sentence.format(rule if keyword == "pattern" else _shown(rule))


def _shown(rule: Any) -> str:
    return f"{rule:,}" if type(rule) is int else orjson.dumps(rule).decode()
