"""The MCP server with its playground, and the client that audits other servers."""
