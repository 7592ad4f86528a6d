"""Joining two people's edits of one text."""

import re
from difflib import SequenceMatcher

# Lines, and sentences within them, so that two people can edit one paragraph.
PIECE = re.compile(r"\n|[^\n]+?(?:[.!?] +|(?=\n)|\Z)")
MOST_PIECES = 3000


def merged(base: str, ours: str, theirs: str) -> str | None:
    """Both sets of changes to `base`, or None if they touch the same sentence."""
    if base == theirs or ours == theirs:
        return ours
    if base == ours:
        return theirs
    old, *sides = (PIECE.findall(text) for text in (base, ours, theirs))
    if max(map(len, (old, *sides))) > MOST_PIECES:
        return None
    edits = {
        (start, end, "".join(new[i:j]))
        for new in sides
        for verb, start, end, i, j in SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
        if verb != "equal"
    }
    pieces, done, last = [], 0, None
    for start, end, words in sorted(edits):
        if start < done or (start, end) == last:
            return None
        pieces += [*old[done:start], words]
        done, last = end, (start, end)
    return "".join([*pieces, *old[done:]])
