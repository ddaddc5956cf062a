"""Tool definitions, as MCP and each vendor's API want them."""

from collections.abc import Callable
from copy import deepcopy
from typing import Any

from confusion_tools.agents.dialects import full_schema, gemini_schema, strict_schema, without_own_keywords
from confusion_tools.runtime.catalogue import Spec
from confusion_tools.runtime.dispatcher import Runtime

# Of a pack's tool nothing is known, so clients keep their cautious defaults.
_BUILTIN_HINTS = {
    "readOnlyHint": True,
    "destructiveHint": False,
    "idempotentHint": True,
    "openWorldHint": False,
}


def export_tools(runtime: Runtime, format: str) -> list[dict[str, Any]]:
    """One definition for each tool, in one of `FORMATS`. The caller is free to change them."""
    if format not in FORMATS:
        raise ValueError(f"{format!r} is not a format; use one of {', '.join(FORMATS)}")
    return deepcopy([_DEFINITIONS[format](spec) for spec in runtime.tools])


def _mcp(spec: Spec) -> dict[str, Any]:
    return {
        "name": spec.name,
        "title": spec.title,
        "description": spec.description,
        "inputSchema": full_schema(spec.input_schema),
        "outputSchema": without_own_keywords(spec.output_schema),
        "annotations": {"title": spec.title} | (_BUILTIN_HINTS if spec.is_builtin else {}),
    }


def _openai(spec: Spec) -> dict[str, Any]:
    return {"type": "function"} | _strict_function(spec)


def _openai_chat(spec: Spec) -> dict[str, Any]:
    return {"type": "function", "function": _strict_function(spec)}


def _strict_function(spec: Spec) -> dict[str, Any]:
    return {
        "name": spec.name,
        "description": spec.description,
        "parameters": strict_schema(spec.input_schema),
        "strict": True,
    }


def _anthropic(spec: Spec) -> dict[str, Any]:
    """Not strict: that mode refuses bounds, and allows fewer optional inputs than these tools have."""
    tool = {
        "name": spec.name,
        "description": spec.description,
        "input_schema": full_schema(spec.input_schema),
    }
    accepted = [example["input"] for example in spec.examples if "result" in example]
    return tool | ({"input_examples": accepted[:1]} if accepted else {})


def _gemini(spec: Spec) -> dict[str, Any]:
    return {
        "name": spec.name,
        "description": spec.description,
        "parametersJsonSchema": gemini_schema(spec.input_schema),
    }


_DEFINITIONS: dict[str, Callable[[Spec], dict[str, Any]]] = {
    "mcp": _mcp,
    "openai": _openai,
    "openai-chat": _openai_chat,
    "anthropic": _anthropic,
    "gemini": _gemini,
}
FORMATS = tuple(_DEFINITIONS)
