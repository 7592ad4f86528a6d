"""Figures repeat some of people's words, which must go when the words themselves do."""

from collections.abc import Iterable, Iterator
from typing import Any

# The keys under which any rule's figures may quote an answer.
QUOTING = {"dissent", "evidence", "points", "rationale", "reasons", "text", "texts"}
ERASED = "[erased]"


def without(figures: Any, values: Iterable[Any], instead: str) -> Any:
    """Stored figures, with each quotation of these fields' values replaced."""
    words = set(strings_in(list(values)))

    def walk(node: Any, quoted: bool) -> Any:
        if isinstance(node, dict):
            return {key: walk(value, key in QUOTING) for key, value in node.items()}
        if isinstance(node, list):
            return [walk(value, quoted) for value in node]
        return instead if quoted and node in words else node

    return walk(figures, False) if words else figures


def strings_in(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from strings_in(part)
    elif isinstance(value, str) and value:
        yield value
