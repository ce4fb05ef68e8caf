"""Answering other programs, over HTTP and MCP. Only `serve` and `mcp` import this."""
