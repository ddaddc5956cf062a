"""The MCP server. The official SDK speaks the protocol, and the runtime reads and writes the payloads."""
