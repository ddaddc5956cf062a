"""A flag for each input of a file tool, made from its input schema, and the input that the flags give."""

import glob
import shlex
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from itertools import chain
from typing import Any

from confusion_tools.cli.escapes import visible
from confusion_tools.cli.figures import Json
from confusion_tools.cli.options import UsageError
from confusion_tools.cli.rewording import flag_of, in_flags
from confusion_tools.runtime.schemas import Schema

# Where the schema's words are for a model, and would mislead a person.
_HELP = {
    "path": "A .csv, .tsv, .txt, .jsonl, .ndjson or .json file (each also .gz), .parquet or .xlsx. "
    "A quoted pattern with * reads its shards as one.",
    "detail": "summary (default) shortens long lists. full shows every class and slice, and more figures.",
    "ordinal": "The classes are ordered grades: adds weighted kappa. Needs labels.",
}


def add_flags(parser: ArgumentParser, schema: Schema) -> None:
    fields, required = schema["properties"], required_flags(schema)
    parser.usage = " ".join(
        ["%(prog)s FILE", *(_placeholder(name, schema) for name in required), "[options]"]
    )
    # Any number, so that the pattern which a shell has expanded can be explained.
    parser.add_argument("path", metavar="FILE", nargs="*", help=_HELP["path"])
    needed = parser.add_argument_group("required", "Leave these out to list the file's columns.")
    optional = parser.add_argument_group("optional")
    for name, field in fields.items():
        if name != "path":
            help_text = in_flags(_HELP.get(name, field["description"]), fields).replace("%", "%%")
            group = needed if name in required else optional
            group.add_argument(flag_of(name), dest=name, help=help_text, **_form(name, field))


def required_flags(schema: Schema) -> list[str]:
    return [name for name in schema["required"] if name != "path"]


def input_from(options: Namespace, schema: Schema) -> Json:
    fields = schema["properties"]
    given = {name: value for name in fields if (value := getattr(options, name)) is not None}
    lists = [name for name in given if _is_label_list(fields[name])]
    given["path"] = _one_file(
        given["path"] or _take_back_file([run for name in lists for run in given[name]])
    )
    for name, value in given.items():
        if name in lists:
            given[name] = list(chain.from_iterable(value))
        elif fields[name]["type"] == "array":
            parts = fields[name]["items"]["properties"]
            given[name] = [dict(zip(parts, words, strict=True)) for words in value]
    return given


def command_words(given: Json, schema: Schema) -> Iterator[str]:
    """FILE, then each flag with its values as a shell wants them, and a placeholder where one is needed."""
    yield shlex.quote(given["path"])
    for name in schema["properties"]:
        if name not in given and name in schema["required"]:
            yield _placeholder(name, schema)
        elif name in given and name != "path":
            yield from (shlex.join([flag_of(name), *map(str, words)]) for words in _uses(given[name]))


def _uses(value: Any) -> list[list[Any]]:
    """The values that follow each use of a flag."""
    if not isinstance(value, list):
        return [[] if value is True else [value]]
    return [list(entry.values()) for entry in value] if isinstance(value[0], dict) else [value]


def _placeholder(name: str, schema: Schema) -> str:
    return f"{flag_of(name)} {_form(name, schema['properties'][name])['metavar']}"


def _form(name: str, field: Schema) -> dict[str, Any]:
    if "enum" in field:
        return {"choices": field["enum"]}
    if field["type"] == "boolean":
        return {"action": "store_true", "default": None}
    if field["type"] == "number":
        return {"type": float, "metavar": "SHARE"}
    # Separate words, never split at a sign: "1,000" and "<=50K" are labels.
    if _is_label_list(field):
        return {"action": "append", "nargs": "+", "metavar": "LABEL"}
    if field["type"] == "array":
        parts = tuple(map(str.upper, field["items"]["properties"]))
        return {"action": "append", "nargs": len(parts), "metavar": parts}
    if field["description"].startswith("Column"):
        return {"metavar": "COLUMN"}
    return {"metavar": "FILE" if name.endswith("Path") else "LABEL" if name == "positive" else "NAME"}


def _is_label_list(field: Schema) -> bool:
    return bool(field["type"] == "array" and field["items"]["type"] == "string")


def _take_back_file(runs: list[list[str]]) -> list[str]:
    """In `--labels a b FILE` the list takes FILE too. It gives back the last words that name files."""
    files: list[str] = []
    for run in runs:
        while len(run) > 1 and "." in run[-1] and _names_a_file(run[-1]):
            files.insert(0, run.pop())
    return files


def _names_a_file(word: str) -> bool:
    return any(glob.iglob("*".join(map(glob.escape, word.split("*")))))  # noqa: PTH207 (may be absolute)


def _one_file(files: list[str]) -> str:
    if not files:
        raise UsageError("FILE is missing. Name the file of predictions first, before any flag")
    if len(files) > 1:
        first, second = map(visible, files[:2])
        raise UsageError(
            f"give one FILE, not {len(files):,} ({first}, {second}{', ...' if files[2:] else ''}). "
            "To read shards as one, put their pattern in quotes, as in 'part-*.csv'"
        )
    return files[0]
