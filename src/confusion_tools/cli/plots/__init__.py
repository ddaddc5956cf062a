"""Results as .png or .svg files. Only the modules below this one import matplotlib."""

import os
from importlib.util import find_spec
from pathlib import Path

from confusion_tools.cli.escapes import visible
from confusion_tools.cli.options import UsageError


class PlotError(Exception):
    """The result is there, but its plot cannot be made. Exits 1."""


def check_destination(name: str) -> None:
    """Finds what it can before a long read."""
    file = Path(name)
    if file.suffix.lower() not in (".png", ".svg"):
        raise UsageError(f'--plot needs a file name that ends in .png or .svg, not "{visible(name)}"')
    if not os.path.isdir(file.parent):  # noqa: PTH112 (Path.is_dir raises on a folder that is closed to us)
        raise UsageError(f"--plot: there is no folder {visible(str(file.parent))}")
    if os.path.isdir(file) or not os.access(file if os.path.lexists(file) else file.parent, os.W_OK):  # noqa: PTH112
        raise UsageError(f"--plot: cannot write {visible(name)}")
    if find_spec("matplotlib") is None:
        raise UsageError(
            "--plot needs matplotlib. Install confusion-tools with its plot extra (in its checkout: "
            "pip install '.[plot]'), or run: pip install matplotlib"
        )
