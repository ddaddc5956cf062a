"""A case is data: the bytes to send, and what each reply to them may be."""

import json
from base64 import b64encode
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NotRequired, TypedDict

from confusion_tools.runtime.catalogue import Spec


class Span(TypedDict):
    """A reported span must touch `start` to `end`, and must not pass `limit`."""

    start: int
    end: int
    limit: int


class Refusal(TypedDict):
    """Any one of the codes and of the paths will do. Without `paths`, any path or none."""

    codes: list[str]
    paths: NotRequired[list[str]]
    span: NotRequired[Span]


class Outcome(TypedDict, total=False):
    """Has one of these."""

    # Its objects may leave fields out.
    result: Any
    error: Refusal
    # The input fits the schema and may still break the tool's own rules, but not a limit at this path.
    withinLimit: str


class Expected(Outcome):
    ids: list[Any]


@dataclass(frozen=True)
class Case:
    name: str
    text: bytes
    replies: Sequence[Expected]
    # None for a case of the protocol itself.
    spec: Spec | None = None
    # Spaces to put after the first byte, so that a case of 16 MiB is small until it is sent.
    padding: int = 0
    needs_samples: bool = False
    starts_input: bool = False
    ends_input: bool = False

    @property
    def group(self) -> str:
        return self.spec.name if self.spec else "protocol"

    @property
    def payload(self) -> bytes:
        return self.text[:1] + b" " * self.padding + self.text[1:]

    def to_json(self) -> dict[str, Any]:
        try:
            text = {"send": self.text.decode()}
        except UnicodeDecodeError:
            text = {"sendBase64": b64encode(self.text).decode()}
        options = {
            "padding": self.padding,
            "needsSamples": self.needs_samples,
            "startsInput": self.starts_input,
            "endsInput": self.ends_input,
        }
        given = {name: value for name, value in options.items() if value}
        tool = self.spec and self.spec.name
        return {"tool": tool, "name": self.name, **text, **given, "replies": self.replies}


def json_line(value: Any) -> bytes:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode() + b"\n"


def tool_case(spec: Spec, name: str, input: Any, outcome: Outcome, request_id: int, **options: Any) -> Case:
    request = json_line({"id": request_id, "tool": spec.name, "input": input})
    return Case(name, request, [{"ids": [request_id], **outcome}], spec, **options)


def stated_outcome(example: dict[str, Any]) -> Outcome:
    if "result" in example:
        return {"result": example["result"]}
    refusal: Refusal = {"codes": [example["error"]["code"]]}
    if "path" in example["error"]:
        refusal["paths"] = [example["error"]["path"]]
    return {"error": refusal}


def example_cases(spec: Spec, ids: Iterator[int]) -> Iterator[Case]:
    """Those with a result come first, since they show whether the server can reach the samples."""
    for example in sorted(spec.examples, key=lambda example: "error" in example):
        name, outcome = f"example: {example['title']}", stated_outcome(example)
        yield tool_case(spec, name, example["input"], outcome, next(ids), needs_samples=spec.reads_files)
