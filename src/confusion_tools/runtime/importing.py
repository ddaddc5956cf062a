"""Finds a spec's `module:function`, in its pack's folder first and then among installed packages."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, redirect_stdout
from importlib import import_module
from importlib.machinery import ModuleSpec
from os import sep
from pathlib import Path
from typing import Any

# The packs that this module put on `sys.path`.
_on_path: set[Path] = set()


def import_function(reference: str, pack: Path | None) -> Callable[..., Any]:
    module, _, name = reference.partition(":")
    package = f"{_package_of(pack)}." if pack and _is_in(pack, module) else ""
    with _isolated(pack) if pack else nullcontext():
        function: Callable[..., Any] | None = getattr(import_module(package + module), name, None)
    if not callable(function):
        raise ImportError(f"{module} has no function {name}")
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
        if str(pack) not in sys.path:
            sys.path.append(str(pack))  # last, so that `import helper` works and hides nothing
            _on_path.add(pack)
    return name


@contextmanager
def _isolated(pack: Path) -> Iterator[None]:
    """Hides the other packs, whose `helper.py` would pass for this one's, and keeps prints off stdout."""
    others = [str(other) for other in _on_path - {pack}]
    hidden_path = [entry for entry in sys.path if entry in others]
    hidden_modules = {name: sys.modules.pop(name) for name in list(sys.modules) if _is_from(others, name)}
    sys.path[:] = [entry for entry in sys.path if entry not in others]
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        sys.path.extend(hidden_path)
        sys.modules.update(hidden_modules)


def _is_from(folders: list[str], module: str) -> bool:
    """Whether a module was found through one of these entries of `sys.path`."""
    spec = getattr(sys.modules[module], "__spec__", None) if folders else None
    if spec is None or not spec.has_location:
        return False
    # From the folder to the file: a step for each part of the name, and one for a package's __init__.py.
    steps = module.count(".") + (spec.submodule_search_locations is not None)
    return spec.origin.rsplit(sep, steps + 1)[0] in folders
