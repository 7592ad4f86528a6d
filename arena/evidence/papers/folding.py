"""Text as quotations are compared: with no case, no spaces, and one form of each character."""

import re
import unicodedata
from bisect import bisect_left
from dataclasses import dataclass
from functools import lru_cache

from arena.base.text import visible
from arena.evidence.papers.paper import RAISED_DIGITS

SAME = str.maketrans(
    {
        **dict.fromkeys("‐‑‒–—―−", "-"),
        **dict.fromkeys('"‘’‚‛“”„‟«»′`ʼ', "'"),
        **dict.fromkeys("≤⩽≦", "<="),
        **dict.fromkeys("≥⩾≧", ">="),
        **dict.fromkeys("·∙⋅", "."),
        **{"±": "+/-", "×": "x", "⁄": "/", "∗": "*", "∼": "~", "æ": "ae", "œ": "oe", "^": ""},
    }
)
POWER = re.compile(r"\^[-−+]?\d+")


@dataclass(frozen=True)
class Folded:
    source: str
    text: str
    # For each character, where it is in the source.
    offsets: list[int]
    # The characters that have a space before them, and the digits that are superscripts.
    spaced: set[int]
    raised: set[int]

    def index(self, offset: int) -> int:
        """Of the first character from this place in the source."""
        return bisect_left(self.offsets, offset)

    def is_hyphen(self, index: int) -> bool:
        """Whether this joins two letters, or might have until a line ended. A minus does not."""
        around = self.text[max(index - 1, 0) : index + 2]
        return (
            around[1:2] == "-"
            and len(around) == 3
            and around[::2].isalpha()
            and index not in self.spaced
            and self.source[self.offsets[index]] not in "−⁻"
        )


@lru_cache(maxsize=5_000)
def fold_character(character: str) -> str:
    whole = unicodedata.normalize("NFKD", visible(character, "\u200c\u200d"))
    return "".join(unicodedata.normalize("NFKD", whole.casefold()).translate(SAME).split())


def fold(source: str) -> Folded:
    parts: list[str] = []
    offsets: list[int] = []
    spaced, raised = set(), set()
    powers = {offset for found in POWER.finditer(source) for offset in range(*found.span())}
    for offset, character in enumerate(source):
        if character.isspace():
            spaced.add(len(offsets))
        elif folded := fold_character(character):
            if character in RAISED_DIGITS or offset in powers:
                raised.add(len(offsets))
            parts.append(folded)
            offsets += [offset] * len(folded)
    return Folded(source, "".join(parts), offsets, spaced, raised)
