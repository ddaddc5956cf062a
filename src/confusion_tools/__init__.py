"""Classifier evaluation that LLM agents can trust, as JSON-Schema-driven tools."""

from confusion_tools.runtime.catalogue import PackError, Spec
from confusion_tools.runtime.dispatcher import Runtime
from confusion_tools.runtime.errors import ToolError

__all__ = ["PackError", "Runtime", "Spec", "ToolError"]
__version__ = "0.1.0"
