"""What the dispatcher grants to a tool's reader, for one call."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple


class FileAccess(NamedTuple):
    # Resolved folders. Relative paths start at the first.
    roots: tuple[Path, ...]
    # False only where a person names the files, so that the roots forbid nothing.
    confined: bool
    time_limit: float
    memory_limit_mb: int
    # Polled from another thread while the call runs; True stops it.
    cancelled: Callable[[], bool] | None = None
    # Told from another thread how far the current pass over a file is, from 0 to 1.
    progress: Callable[[float], None] | None = None
