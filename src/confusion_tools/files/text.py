"""A text file as people save it, and the copy that DuckDB can read: UTF-8, with one kind of line end."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import inf
from pathlib import Path
from typing import IO, cast

from confusion_tools.files.engine import Session
from confusion_tools.files.roots import UserFile
from confusion_tools.runtime.errors import ToolError, quote

MAX_ROW_BYTES = 8 << 20
# A gzipped file may always expand to the first, and beyond that by the second factor.
MAX_EXPANDED_BYTES = 512 << 20
MAX_EXPANSION = 100
_BLOCK = 1 << 20
_SAMPLE_BYTES = 1 << 16
_UTF8_ACCENT = re.compile(rb"\xc3[\x80-\xbf]|\A\xef\xbb\xbf")
_OTHER_KINDS = {
    b"PK\x03\x04": "a zip archive or a workbook",
    b"\xd0\xcf\x11\xe0": "an old Excel workbook",
    b"PAR1\x15": "Parquet",
    b"\x1f\x8b": "gzipped",
    b"%PDF-": "a PDF",
}


class TextFile:
    """With `thorough`, the encoding is judged from the whole file, and not from its start."""

    def __init__(self, session: Session, file: UserFile, encoding: str | None, thorough: bool) -> None:
        self._session = session
        self.file = file
        self.encoding = _named_encoding(encoding) if encoding else self._detect_encoding(thorough)
        self.is_plain_utf8 = self.encoding == "utf-8" and not file.gzipped

    @contextmanager
    def open(self) -> Iterator[IO[str]]:
        """Every line end reads as \\n, and a byte-order mark is skipped."""
        with self._open_bytes() as source:
            encoding = "utf-8-sig" if self.encoding == "utf-8" else self.encoding
            try:
                yield io.TextIOWrapper(source, encoding)
            except UnicodeError:
                raise self._undecodable() from None

    def copy(self, skipped_lines: int = 0, tidy: Callable[[str], str] = str) -> Path:
        """Empties the first lines, and passes the others through `tidy`. Every line keeps its number."""
        target = self._session.scratch_file()
        with target.open("w", encoding="utf-8", newline="") as copy:
            copy.write("\n" * skipped_lines)
            copy.writelines(map(tidy, self.blocks(skipped_lines)))
        return target

    def blocks(self, skipped_lines: int = 0) -> Iterator[str]:
        """Runs of whole lines, so that a search need not take them one by one."""
        with self.open() as source:
            length = sum(len(source.readline(MAX_ROW_BYTES)) for _ in range(skipped_lines))
            while block := source.read(_BLOCK) + source.readline(MAX_ROW_BYTES):
                length += len(block)
                self._check_progress(length)
                yield block

    def may_hold(self, character: bytes) -> bool:
        """Whether an ASCII character's byte occurs. That takes no decoding, so it is quick."""
        with self._open_bytes() as source:
            while block := source.read(_BLOCK):
                self._check_progress(source.tell())
                if character in block:
                    return True
        return False

    def lines(self) -> Iterator[str]:
        """For finding the line of a fault."""
        with self.open() as source:
            for number, line in enumerate(iter(lambda: source.readline(MAX_ROW_BYTES), ""), 1):
                if len(line) == MAX_ROW_BYTES:
                    raise self.row_too_long(number)
                if not number % 65536:
                    self._session.check()
                yield line

    def row_too_long(self, line: int) -> ToolError:
        return self.file.fault(
            f"the row at line {line} is longer than the limit of {MAX_ROW_BYTES >> 20} MiB, or opens a "
            "quote that is never closed."
        )

    @contextmanager
    def _open_bytes(self) -> Iterator[IO[bytes]]:
        location = self.file.location
        try:
            with cast(IO[bytes], gzip.open(location)) if self.file.gzipped else location.open("rb") as source:
                yield source
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise self.file.fault(f"it is not a complete gzip file: {error}") from None

    def _detect_encoding(self, thorough: bool) -> str:
        sample = self._sample(thorough)
        if _is_ascii(sample):
            return "utf-8"
        from charset_normalizer import from_bytes

        # The library's own ranking takes much short UTF-8 for Windows-1252, so the likeliest that fits wins.
        is_wide = sample.count(0) > 4 + len(sample) // 20
        likeliest = ["utf_16", "utf_16_le", "utf_16_be"] if is_wide else ["utf_8", "utf_16", "cp1252"]
        matches = from_bytes(sample, cp_isolation=likeliest, threshold=inf)
        best = (
            matches.best()
            if is_wide
            else min(matches, key=lambda m: likeliest.index(m.encoding), default=None)
        )
        if best is None:
            raise self.file.fault(
                "it is not text in UTF-8, UTF-16 or Windows-1252. If it is text, give encoding."
            )
        # UTF-8 with a damaged byte would otherwise pass, with "Ã©" for each "é".
        is_damaged_utf8 = best.encoding == "cp1252" and _UTF8_ACCENT.search(sample)
        return "utf-8" if is_damaged_utf8 else codecs.lookup(best.encoding).name

    def _sample(self, thorough: bool) -> bytes:
        with self._open_bytes() as source:
            sample = source.read(_SAMPLE_BYTES)
            for signature, kind in _OTHER_KINDS.items():
                if sample.startswith(signature):
                    raise self.file.fault(f"it is {kind}, which its name does not say. Rename or export it.")
            while thorough and _is_ascii(sample) and (block := source.read(_SAMPLE_BYTES)):
                sample = block
                self._check_progress(source.tell())
            sample += source.read(_SAMPLE_BYTES)
            if not source.read(1):
                return sample
        # Ends at a separator and on an even byte, so that no character is cut in two.
        end = max(map(sample.rfind, b"\n,;\t"))
        return sample[: end + end % 2] if end > 0 else sample

    def _check_progress(self, bytes_read: int) -> None:
        self._session.check()
        limit = max(MAX_EXPANDED_BYTES, MAX_EXPANSION * self.file.size)
        if bytes_read > limit:
            message = (
                f"The file expands to more than {limit >> 20:,} MiB. If it is real data, unpack it first."
            )
            raise ToolError("limit_exceeded", message, self.file.pointer)

    def _undecodable(self) -> ToolError:
        with self._open_bytes() as source:
            text, line = io.TextIOWrapper(source, self.encoding, errors="replace"), 1
            try:
                while "\ufffd" not in (block := text.read(_BLOCK)) and block:
                    line += block.count("\n")
                line += block.partition("\ufffd")[0].count("\n")
            except UnicodeError:  # UTF-16 without its byte-order mark
                pass
        return self.file.fault(
            f"line {line} is not valid {self.encoding}. Save it as UTF-8, or give encoding."
        )


def _is_ascii(sample: bytes) -> bool:
    return sample.isascii() and b"\0" not in sample


def _named_encoding(name: str) -> str:
    try:
        "a".encode(name).decode(name, "replace")  # fails for codecs that are not of text
        return codecs.lookup(name).name.removesuffix("-sig")
    except (LookupError, ValueError):
        message = f'{quote(name)} is not an encoding; wanted a name such as "utf-8", "cp1251" or "shift_jis".'
        raise ToolError("invalid_input", message, "/encoding") from None
