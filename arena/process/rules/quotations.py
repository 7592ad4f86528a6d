"""Figures repeat some of people's words, which must go when the words themselves do."""

from collections.abc import Iterable
from typing import Any

# The keys under which any rule's figures may quote an answer.
QUOTING = {"dissent", "points", "rationale", "reasons"}


def without(figures: Any, values: Iterable[Any], instead: str) -> Any:
    """Stored figures, with each quotation of these fields' values replaced."""
    by_item = (list(value.values()) if isinstance(value, dict) else value for value in values)
    lists = (value if isinstance(value, list) else [value] for value in by_item)
    words = {word for words in lists for word in words if isinstance(word, str) and word}

    def walk(node: Any, quoted: bool) -> Any:
        if isinstance(node, dict):
            return {key: walk(value, key in QUOTING) for key, value in node.items()}
        if isinstance(node, list):
            return [walk(value, quoted) for value in node]
        return instead if quoted and node in words else node

    return walk(figures, False) if words else figures
