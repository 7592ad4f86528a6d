"""The API. Like a view, an operation parses, calls one action or query, and shows the result."""
