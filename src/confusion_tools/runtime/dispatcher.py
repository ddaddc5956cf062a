"""The one way of every call: bytes → limits → input schema → handler → output check → bytes.

A call ends in a result or a `ToolError`, and leaves nothing behind, so threads can share a `Runtime`.
"""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import orjson

from confusion_tools.runtime.access import FileAccess
from confusion_tools.runtime.catalogue import Spec, load_catalogue
from confusion_tools.runtime.errors import ToolError, choices, quote
from confusion_tools.runtime.limits import DEFAULT_MEMORY_LIMIT_MB, DEFAULT_TIME_LIMIT_SECONDS
from confusion_tools.runtime.output import encode_result
from confusion_tools.runtime.parsing import check_nesting, parse
from confusion_tools.runtime.python_input import to_json_text

Folder = str | os.PathLike[str]

# No advice follows the list, so it may fill the message.
_TOOL_LISTING_LENGTH = 360


class Runtime:
    """The built-in tools and those of `packs`. Tools read files only under `roots`.

    `time_limit` (seconds) bounds each call that reads files, and those calls share `memory_limit_mb`.
    `confined=False` lets tools read any local file: it is for paths that a person gives, never a model.
    """

    def __init__(
        self,
        roots: Iterable[Folder] = (),
        packs: Iterable[Folder] = (),
        *,
        time_limit: float = DEFAULT_TIME_LIMIT_SECONDS,
        memory_limit_mb: int = DEFAULT_MEMORY_LIMIT_MB,
        confined: bool = True,
    ) -> None:
        if not (time_limit > 0 and memory_limit_mb > 0):
            raise ValueError("the time limit and the memory limit must be above 0")
        self._access = FileAccess(_folders(roots, "root"), confined, time_limit, memory_limit_mb)
        self._specs = load_catalogue(_folders(packs, "pack"))

    @property
    def tools(self) -> list[Spec]:
        return list(self._specs.values())

    @property
    def roots(self) -> tuple[Path, ...]:
        return self._access.roots

    def spec(self, tool: str) -> Spec:
        if tool not in self._specs:
            known = choices(tool, self._specs, "tools", _TOOL_LISTING_LENGTH)
            raise ToolError("unknown_tool", f"No tool {quote(tool)}. {known}")
        return self._specs[tool]

    def call(
        self,
        tool: str,
        input: object,
        *,
        cancelled: Callable[[], bool] | None = None,
        progress: Callable[[float], None] | None = None,
    ) -> Any:
        """Returns the tool's result as plain JSON values, or raises `ToolError`."""
        return orjson.loads(self.call_json(tool, to_json_text(input), cancelled=cancelled, progress=progress))

    def call_json(
        self,
        tool: str,
        input: bytes,
        *,
        cancelled: Callable[[], bool] | None = None,
        progress: Callable[[float], None] | None = None,
    ) -> bytes:
        """As `call`, from JSON text to JSON text."""
        return self.dispatch(tool, parse(input), input, 0, cancelled, progress)

    def dispatch(
        self,
        tool: str,
        input: Any,
        text: bytes,
        depth: int,
        cancelled: Callable[[], bool] | None = None,
        progress: Callable[[float], None] | None = None,
    ) -> bytes:
        """For front ends that have run `parse(text)` and found `input` inside `depth` containers."""
        try:
            spec = self._specs.get(tool)
            if spec is None or not spec.input_validator.accepts(input, text):
                check_nesting(input, depth)
                spec = self.spec(tool)
                if fault := spec.input_validator.fault(input):
                    try:
                        raise fault
                    finally:
                        del fault  # a cycle through this frame would keep the input until a collection
            if spec.reader is not None:
                input = spec.reader(input, self._access._replace(cancelled=cancelled, progress=progress))
            result = encode_result(spec.handler(input))
            # Tests hold the built-in tools to their output schemas, which saves a pass on every call.
            if not spec.is_builtin:
                _check_output_schema(spec, result)
            return result
        except (ToolError, KeyboardInterrupt):
            raise
        except BaseException as error:  # a handler's sys.exit() must not end the server
            import logging

            logging.getLogger("confusion_tools").exception("%s failed", tool)
            message = f"{tool} failed through no fault of the input. The details are on the server's stderr."
            raise ToolError("internal_error", message) from error


def _check_output_schema(spec: Spec, result: bytes) -> None:
    reply = {"result": orjson.loads(result)}
    if not spec.output_validator.accepts(reply, result) and (fault := spec.output_validator.fault(reply)):
        raise ValueError(f"the result breaks its output schema at {fault.path}: {fault.message}")


def _folders(names: Iterable[Folder], role: str) -> tuple[Path, ...]:
    if isinstance(names, str | os.PathLike):  # a string would be taken letter by letter, "/" among them
        raise TypeError(f"{role}s must be a list of folders")
    folders = tuple(Path(name).expanduser().resolve() for name in names)
    for folder in folders:
        if not folder.is_dir():
            raise NotADirectoryError(f"the {role} {folder} is not a folder")
    return folders
