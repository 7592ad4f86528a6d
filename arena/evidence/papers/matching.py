"""Finds where a run of words stands in a paper, character by character."""

import re
from collections import defaultdict
from collections.abc import Iterator

from arena.evidence.papers.folding import Folded, fold
from arena.evidence.papers.marks import droppable
from arena.evidence.papers.paper import Paper, Range

MOST_STEPS = 2_000_000
NUMBER = re.compile(r"\d+(?:\.\d+)*")
THOUSANDS = re.compile(r"(?<![\d.])\d{1,3}(?:[^\S\t]\d{3})+(?!\d)")


class TooRepetitive(Exception):
    """So much of the text is like the quotation that the search was given up."""


class FoldedPaper:
    """A paper made ready for any number of searches."""

    def __init__(self, paper: Paper) -> None:
        self.folded = fold(paper.text)
        self.thousands = _thousands(self.folded)
        self.drops: dict[int, set[int]] = defaultdict(set)
        for start, end in droppable(paper):
            self.drops[self.folded.index(start)].add(self.folded.index(end))


class PaperSearch:
    """The searches for one quotation, which share a limit on their work."""

    def __init__(self, paper: FoldedPaper) -> None:
        self.paper = paper
        self.steps = 0

    def spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps > MOST_STEPS:
            raise TooRepetitive

    def find(self, words: str) -> Iterator[Range]:
        """Each place where they stand, in the paper's own text, in order."""
        sought, within = fold(words), self.paper.folded
        numbers = NUMBER.finditer(sought.text)
        inner = {index for number in numbers for index in range(number.start() + 1, number.end())}
        grouped = _thousands(sought)
        start = -1
        while (start := within.text.find(sought.text[0], start + 1)) >= 0:
            end = self._end(sought, inner, grouped, start)
            # One character may fold to several, and < is not the first half of ≤.
            if end and not (self._divides(start) or self._divides(end)):
                yield within.offsets[start], within.offsets[end - 1] + 1

    def _divides(self, index: int) -> bool:
        offsets = self.paper.folded.offsets
        return 0 < index < len(offsets) and offsets[index - 1] == offsets[index]

    def _end(self, sought: Folded, inner: set[int], grouped: set[int], start: int) -> int | None:
        within = self.paper.folded
        # How far each text has been read, and whether something was just dropped from the paper.
        waiting, seen = [(1, start + 1, False)], set()
        while waiting:
            if (state := waiting.pop()) in seen:
                continue
            seen.add(state)
            self.spend(1)
            here, there, dropped = state
            if here == len(sought.text):
                return there
            if there == len(within.text):
                continue
            waiting += [(here, end, True) for end in self.paper.drops.get(there, ())]
            wanted, actual = sought.text[here], within.text[there]
            if wanted == actual:
                if here not in inner or self._same_number(sought, grouped, state):
                    waiting.append((here + 1, there + 1, False))
            elif actual == "-" and _breaks_word(within, there, here in sought.spaced):
                waiting.append((here, there + 1, dropped))
            elif wanted == "-" and _breaks_word(sought, here, there in within.spaced):
                waiting.append((here + 1, there, dropped))
        return None

    def _same_number(self, sought: Folded, grouped: set[int], state: tuple[int, int, bool]) -> bool:
        """Between digits, spaces and height do matter: 1 5 and 1⁵ are not 15."""
        here, there, dropped = state
        within = self.paper.folded
        if here in sought.raised and there not in within.raised and within.raised:
            return False
        # Copying flattens a superscript, with or without a space.
        if not dropped and (there in within.raised) != (there - 1 in within.raised):
            return True
        if here in sought.spaced:
            return dropped or there in within.spaced or here in grouped
        if dropped:
            return False
        return there not in within.spaced or there in self.paper.thousands


def _breaks_word(folded: Folded, index: int, other_is_spaced: bool) -> bool:
    """“Treat- ment” is “treatment”, but “ER- tumours” are not “ER tumours”."""
    return folded.is_hyphen(index) and not (other_is_spaced and index + 1 in folded.spaced)


def _thousands(folded: Folded) -> set[int]:
    """The characters of numbers such as 10 000."""
    numbers = THOUSANDS.finditer(folded.source)
    return {index for one in numbers for index in range(*map(folded.index, one.span()))}
