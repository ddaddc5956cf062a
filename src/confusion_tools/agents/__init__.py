"""Front ends for agents: the MCP server, and vendors' tool definitions and tool calls."""

from confusion_tools.agents.adapters import answer_anthropic, answer_gemini, answer_openai, answer_openai_chat
from confusion_tools.agents.exports import FORMATS, export_tools

__all__ = [
    "FORMATS",
    "answer_anthropic",
    "answer_gemini",
    "answer_openai",
    "answer_openai_chat",
    "export_tools",
]
