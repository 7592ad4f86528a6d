"""Agents that Crux runs through a model provider, and the MCP server for any other."""
