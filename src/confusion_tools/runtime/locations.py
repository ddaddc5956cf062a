"""Where the built-in specs and schemas are: inside the installed package, or in the checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent.parent
_INSTALLED = _PACKAGE / "builtin"

BUILTIN_PACK = _INSTALLED if _INSTALLED.is_dir() else _PACKAGE.parent.parent
