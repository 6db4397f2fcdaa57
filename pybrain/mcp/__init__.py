"""A brain as tools for an agent. Only `server` needs the MCP SDK."""
