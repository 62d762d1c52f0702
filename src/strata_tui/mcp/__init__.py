"""The MCP server: a model searches, reads and proposes. Only `server.py` knows the SDK."""
