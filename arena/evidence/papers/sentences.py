"""Divides a paragraph into sentences."""

import re
from collections.abc import Iterator

from arena.evidence.papers.paper import RAISED_DIGITS, Range

END = re.compile(rf"[.?!][\"”’)]?(?:[{RAISED_DIGITS}][{RAISED_DIGITS},–-]*)?(\s+)(?=\S)")
ABBREVIATION = re.compile(r"\b(?:vs|figs?|al|e\.g|i\.e|cf|no|approx|dr|ca|resp)$", re.IGNORECASE)


def sentences(text: str, longest: int) -> Iterator[Range]:
    """One that is too long is divided, at a semicolon if it has one."""
    start = 0
    for end in END.finditer(text):
        before, after = text[max(end.start() - 8, 0) : end.start()], text[end.end() : end.end() + 2]
        if not (ABBREVIATION.search(before) or after.islower()):
            yield from _divided(text, start, end.start(1), longest)
            start = end.end()
    yield from _divided(text, start, len(text), longest)


def _divided(text: str, start: int, end: int, longest: int) -> Iterator[Range]:
    while end - start > longest:
        breaks = (text.rfind(mark, start + longest // 3, start + longest) for mark in (";", " "))
        cut = next((at + 1 for at in breaks if at > 0), start + longest)
        yield start, cut
        start = cut
    yield start, end
