"""From bytes to a JSON value, within the limits on size, nodes and nesting.

Nothing here walks the nodes of an ordinary request. Its length settles the node limit, and passing a
closed, bounded schema settles nesting, so `check_nesting` runs only on the way to another error.
"""

import re
from codecs import BOM_UTF8
from typing import Any

import orjson

from confusion_tools.runtime.errors import ToolError, quote
from confusion_tools.runtime.limits import MAX_BYTES, MAX_NESTING, MAX_NODES

# Every node but one takes a character and a separator.
_SURELY_FEW_NODES = 2 * MAX_NODES
_SHORT_VALUE = rb'-?\d{1,16}|"(?:[^"\\]|\\.){0,200}"'
_ID = rb'"id"\s*:\s*(%b)\s*' % _SHORT_VALUE
_SHORT_MEMBER = rb',\s*"\w+"\s*:\s*(?:%b)\s*' % _SHORT_VALUE
# How much of each end of a text may hold its id. Readers keep this much of the end of one that is too large.
PEEKED_BYTES = 1024


class TooManyNodes(ToolError):
    """The text is valid JSON, refused before its values were built."""


def parse(text: bytes) -> Any:
    if len(text) > _SURELY_FEW_NODES:
        check_size(text, "request")
        if has_too_many_nodes(text):
            _check_syntax(text.removeprefix(BOM_UTF8))
            raise TooManyNodes(
                "limit_exceeded",
                f"The request holds more than {MAX_NODES:,} values, lists and objects included. "
                "Send less at once.",
            )
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError as error:
        if text.startswith(BOM_UTF8) and not text.startswith(BOM_UTF8, len(BOM_UTF8)):
            return parse(text.removeprefix(BOM_UTF8))
        raise _unreadable(text, error) from None


def check_size(text: bytes, what: str) -> None:
    if len(text) > MAX_BYTES:
        raise ToolError(
            "limit_exceeded",
            f"The {what} is larger than {MAX_BYTES >> 20} MiB ({MAX_BYTES:,} bytes). Split the work.",
        )


def has_too_many_nodes(text: bytes) -> bool:
    """Counts in the text, because millions of parsed values would take a gigabyte."""
    if len(text) <= _SURELY_FEW_NODES or _separators(text) < MAX_NODES:
        return False
    unescaped = text.replace(b"\\\\", b"").replace(b'\\"', b"")
    if unescaped.count(b'"') > 4 * MAX_NODES:  # a node has at most two strings: its key and itself
        return True
    structure = b"0".join(unescaped.split(b'"')[::2]).translate(None, b" \t\r\n")
    return 1 + _separators(structure) - structure.count(b"[]") - structure.count(b"{}") > MAX_NODES


def check_nesting(value: Any, depth: int = 0) -> None:
    """`depth` is the number of containers around the value."""
    level = [value]
    while level := [node for node in level if isinstance(node, list | dict)]:
        depth += 1
        if depth > MAX_NESTING:
            raise too_deep("request") from None
        level = [child for node in level for child in (node.values() if isinstance(node, dict) else node)]


def too_deep(what: str) -> ToolError:
    return ToolError("limit_exceeded", f"The {what} nests lists and objects more than {MAX_NESTING} deep.")


def peek_id(text: bytes) -> Any:
    """The `id` of an object that cannot be parsed, if it stands before or after all nested values."""
    head = re.match(rb"(?:\xef\xbb\xbf)?\s*\{(?:[^\[{]*?,)??\s*" + _ID + rb"[,}]", text[:PEEKED_BYTES])
    found = head or re.search(rb",\s*%b(?:%b)*\}\s*\Z" % (_ID, _SHORT_MEMBER), text[-PEEKED_BYTES:])
    try:
        return orjson.loads(found[1]) if found else None
    except orjson.JSONDecodeError:
        return None


def utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def _separators(text: bytes) -> int:
    return text.count(b",") + text.count(b"[") + text.count(b"{")


def _check_syntax(text: bytes) -> None:
    # orjson scans all of a text before it builds any value, so a stray last byte leaves only the scan.
    try:
        orjson.loads(text + b"\n!")
    except orjson.JSONDecodeError as error:
        if "after document" not in error.msg or error.pos < len(error.doc) - 1:
            raise _unreadable(text, error) from None


def _unreadable(text: bytes, error: orjson.JSONDecodeError) -> ToolError:
    if "depth" in error.msg:
        return too_deep("request")
    try:
        document = text.decode()
    except UnicodeDecodeError as undecodable:
        start = utf16_length(text[: undecodable.start].decode())
        message = f"Byte 0x{text[undecodable.start]:02X} at offset {start} is not UTF-8. Send UTF-8 text."
        return ToolError("invalid_json", message, span=(start, start + 1))
    position = min(error.pos, len(document))
    token = re.compile(r"(?s)\\u\w{4}|[\w.+-]+|.?").match(document, position)
    found = token[0] if token else ""
    start = utf16_length(document[:position])
    return ToolError(
        "invalid_json",
        f"Not JSON at offset {start}, {f'at {quote(found)}' if found else 'where the text ends'}: "
        f"{error.msg}. Send one complete JSON value, with double quotes and finite numbers.",
        span=(start, start + utf16_length(found)),
    )
