"""Finds a spec's `module:function`, in its pack's folder first and then among installed packages."""

import sys
from collections.abc import Callable
from importlib import import_module
from importlib.machinery import ModuleSpec
from pathlib import Path
from typing import Any


def import_function(reference: str, pack: Path | None) -> Callable[..., Any]:
    module, _, name = reference.partition(":")
    if pack is not None and _is_in(pack, module):
        module = f"{_package_of(pack)}.{module}"
    function: Callable[..., Any] = getattr(import_module(module), name)
    if not callable(function):
        raise TypeError(f"{name} is not a function")
    return function


def _is_in(pack: Path, module: str) -> bool:
    place = pack.joinpath(*module.split("."))
    return place.with_suffix(".py").is_file() or (place / "__init__.py").is_file()


def _package_of(pack: Path) -> str:
    """Each pack is a package of its own, so that two packs can each have a `handlers.py`."""
    from importlib.util import module_from_spec

    name = f"confusion_tools_pack_{bytes(pack).hex()}"
    if name not in sys.modules:
        package = ModuleSpec(name, None, is_package=True)
        package.submodule_search_locations = [str(pack)]
        sys.modules[name] = module_from_spec(package)
        sys.path.append(str(pack))  # last, so that `import helper` works and hides nothing
    return name
