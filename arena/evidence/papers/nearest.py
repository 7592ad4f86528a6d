"""Finds the passage that is most like a quotation that is not in the paper, and how they differ."""

import re
from collections import Counter
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import accumulate, pairwise

from arena.evidence.papers.folding import fold_character
from arena.evidence.papers.paper import Range

TOKEN = re.compile(r"\d+(?:[.,·]\d+)*|[^\W\d_]+|\.{3}|\S")
# A passage that shares less of the quotation's characters than this is not like it.
LEAST_SHARED = 0.5
# Words that may stand before or after the best window, and still be matched.
SLACK = 15


@dataclass(frozen=True)
class Discrepancy:
    """What the quotation has, and what the paper has in its place. Either may be empty."""

    quoted: str
    actual: str


class PaperWords:
    def __init__(self, text: str) -> None:
        self.text = text
        self.keys, self.ranges = _tokens(text)
        self.counts = Counter(self.keys)

    def nearest(self, quotation: str) -> tuple[Range, tuple[Discrepancy, ...]] | None:
        keys, ranges = _tokens(quotation)
        middle = self._best_window(keys)
        reach = SLACK + (len(keys) if "..." in keys else 0)
        low, high = max(middle - reach, 0), middle + len(keys) + reach
        blocks = SequenceMatcher(None, keys, self.keys[low:high], False).get_matching_blocks()[:-1]
        shared = sum(len(key) for one in blocks for key in keys[one.a : one.a + one.size])
        if not blocks or shared < LEAST_SHARED * sum(map(len, keys)):
            return None
        # A lone word or comma at either end matches by chance.
        blocks = [one for one in blocks if one.size > 1] or blocks
        first = max(low + blocks[0].b - blocks[0].a, 0)
        last = min(low + blocks[-1].b + len(keys) - blocks[-1].a, len(self.keys))
        own_keys, own_ranges = self.keys[first:last], self.ranges[first:last]
        changes = SequenceMatcher(None, keys, own_keys, False).get_opcodes()
        differences = tuple(
            Discrepancy(_between(quotation, ranges[a:b]), _between(self.text, own_ranges[c:d]))
            for change, a, b, c, d in changes
            if change != "equal" and "".join(keys[a:b]).strip("[]()") != "..."
        )
        return (own_ranges[0][0], own_ranges[-1][1]), differences

    def _best_window(self, keys: list[str]) -> int:
        """Where a stretch as long as the quotation has most of its pairs and its rare words."""
        words, pairs = set(keys), set(pairwise(keys))
        worth = (
            (pair in pairs) + (pair[0] in words) / self.counts[pair[0]] ** 0.5
            for pair in pairwise([*self.keys, ""])
        )
        totals = list(accumulate(worth, initial=0.0))
        starts = range(max(len(totals) - len(keys), 1))
        return max(starts, key=lambda at: totals[min(at + len(keys), len(totals) - 1)] - totals[at])


def _tokens(text: str) -> tuple[list[str], list[Range]]:
    found = list(TOKEN.finditer(text))
    keys = {word: "".join(map(fold_character, word)) for word in {one[0] for one in found}}
    return [keys[one[0]] for one in found], [one.span() for one in found]


def _between(text: str, ranges: list[Range]) -> str:
    return text[ranges[0][0] : ranges[-1][1]] if ranges else ""
