"""The engine: every mechanism runs on it, and none is named in it."""
