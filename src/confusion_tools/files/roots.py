"""From a path in a request to the files that it names, if the roots allow them.

Whether a path is allowed is settled before whether it exists, so a refusal tells nothing of the outside.
"""

import glob
import gzip
import os
import re
import stat
import zlib
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from confusion_tools.runtime.access import FileAccess
from confusion_tools.runtime.errors import ToolError, choices, listing, quote

_TEXT_FORMATS = {
    "csv": "csv",
    "tsv": "csv",
    "txt": "csv",
    "jsonl": "jsonl",
    "ndjson": "jsonl",
    "json": "json",
}
_FORMATS = {
    **{f".{ending}{zipped}": name for ending, name in _TEXT_FORMATS.items() for zipped in ("", ".gz")},
    ".parquet": "parquet",
    ".xlsx": "xlsx",
}
MAX_SHARDS = 1000
_LISTED_NAMES = 2000
_URL = re.compile(r"\s*([A-Za-z][\w+.-]+://|file:|\\\\)")


class UserFile(NamedTuple):
    location: Path
    # As the request named it, and the pointer of the field that did.
    name: str
    pointer: str
    format: str
    gzipped: bool
    size: int
    version: tuple[int, ...]

    def fault(self, message: str) -> ToolError:
        return ToolError("bad_file", f"{shown(self.name)}: {message}", self.pointer)

    def check_unchanged(self) -> None:
        """A call reads a file more than once, and must not mix two versions of it."""
        if not self.location.exists() or _version(self.location.stat()) != self.version:
            raise self.fault("it changed while it was being read. Call again once it is complete.")


def find_files(name: str, pointer: str, access: FileAccess) -> list[UserFile]:
    if _URL.match(name) or "\0" in name:
        raise ToolError("forbidden_path", f"{shown(name)} is not a local path. Save the file first.", pointer)
    if not access.roots:
        raise ToolError(
            "forbidden_path",
            "No folder may be read, because no root was given. Start confusion-tools with --root DIR, or "
            "pass Runtime(roots=[DIR]).",
            pointer,
        )
    location = _allowed(name, pointer, access)
    if "*" not in name or os.path.lexists(access.roots[0] / name):
        return [_user_file(location, name, pointer)]
    located = _matches(name, pointer, access)
    # Spark and Hadoop leave empty shards, and empty markers such as _SUCCESS.
    shards = [_user_file(file, match, pointer) for file, match in located.items() if not _is_empty(file)]
    if not shards:
        raise ToolError("bad_file", f"No file with content matches {shown(name)}.", pointer)
    return shards


def shown(name: str) -> str:
    """A long path keeps its end, which says the most."""
    return quote(name if len(name) <= 48 else "…" + name[-47:])


def _allowed(name: str, pointer: str, access: FileAccess) -> Path:
    written = access.roots[0] / name
    location = Path(os.path.realpath(written))
    if not access.confined:
        return location
    inside = [root for root in access.roots if location.is_relative_to(root)]
    # At a loop of links, realpath leaves the rest of the path as written, links and all.
    if not inside or Path(os.path.realpath(location)) != location:
        roots = listing([shown(str(root))[1:-1] for root in access.roots])
        message = f"{shown(name)} leads outside the folders that may be read: {roots}. --root adds one."
        raise ToolError("forbidden_path", message, pointer)
    by_name = Path(os.path.normpath(written))
    if all(_is_hidden(location, root) or _is_hidden(by_name, root) for root in inside):
        message = f"{shown(name)} is hidden: a name in it starts with a dot. Such files are never read."
        raise ToolError("forbidden_path", message, pointer)
    return location


def _is_hidden(path: Path, root: Path) -> bool:
    return path.is_relative_to(root) and any(part.startswith(".") for part in path.relative_to(root).parts)


def _matches(name: str, pointer: str, access: FileAccess) -> dict[Path, str]:
    """Each match by its real location.

    Goes folder by folder, so that it never looks inside one that a link has put outside the roots.
    """
    if ".." in Path(name[name.index("*") :]).parts:
        raise ToolError("forbidden_path", f"In {shown(name)}, .. may not follow a *.", pointer)
    ends = [slash.end() for slash in re.finditer("/", name) if "*" in name[: slash.start()]]
    for end in [*ends, len(name)]:
        pattern = "*".join(map(glob.escape, name[:end].split("*")))
        matches = sorted(islice(_entries(access.roots[0], pattern), MAX_SHARDS + 1))
        if len(matches) > MAX_SHARDS:
            message = f"{shown(name[:end])} matches more than {MAX_SHARDS:,} files or folders."
            raise ToolError("limit_exceeded", message, pointer)
        # Two names for one file, as `latest.csv` often is, would count its rows twice.
        located = {_allowed(match, pointer, access): match for match in matches}
    return located


def _is_empty(file: Path) -> bool:
    if file.suffix.lower() == ".gz" and file.is_file():
        with suppress(OSError, EOFError, zlib.error), gzip.open(file) as unpacked:
            return not unpacked.read(1)
    return file.is_file() and not file.stat().st_size


def _user_file(location: Path, name: str, pointer: str) -> UserFile:
    def fault(message: str) -> ToolError:
        return ToolError("bad_file", f"{shown(name)} {message}", pointer)

    try:
        status = location.stat()
    except FileNotFoundError:
        nearby = sorted(islice(_data_files(location.parent), _LISTED_NAMES))
        advice = choices(location.name, nearby, "data files in that folder") if nearby else ""
        raise fault(f"does not exist. {advice}".strip()) from None
    except OSError as error:
        raise fault(f"cannot be read: {error.strerror}.") from None
    if stat.S_ISDIR(status.st_mode):
        inside = sorted(islice(chain(_entries(location, "*/"), _data_files(location)), _LISTED_NAMES))
        names = ", ".join(map(quote, inside))  # last, so that it takes all the room of a message
        raise fault(f"is a folder. Name a file, or shards with *. It holds {len(inside):,}: {names}")
    if not stat.S_ISREG(status.st_mode):
        raise fault("is a pipe or a device. Save its content to a file first.")
    if not (format_name := _format_of(name)):
        endings = ", ".join(ending for ending in _FORMATS if not ending.endswith(".gz"))
        raise fault(f"is not of a kind that can be read. Save it as one of {endings}; text may be gzipped.")
    if not os.access(location, os.R_OK):
        raise fault("cannot be read: permission denied.")
    if not status.st_size:
        raise fault("is empty.")
    gzipped = name.lower().endswith(".gz")
    return UserFile(location, name, pointer, format_name, gzipped, status.st_size, _version(status))


def _format_of(name: str) -> str | None:
    return next(
        (format_name for ending, format_name in _FORMATS.items() if name.lower().endswith(ending)), None
    )


def _data_files(folder: Path) -> Iterator[str]:
    return filter(_format_of, _entries(folder, "*"))


def _entries(folder: Path, pattern: str) -> Iterator[str]:
    return glob.iglob(pattern, root_dir=folder)  # noqa: PTH207 (unlike Path.glob, it skips hidden names)


def _version(status: os.stat_result) -> tuple[int, ...]:
    return status.st_ino, status.st_size, status.st_mtime_ns
