"""Readers of the files that users bring. A refusal names the line and the cause."""
