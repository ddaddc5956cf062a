"""Front ends for agents: the MCP server, and vendors' tool definitions and tool calls."""
