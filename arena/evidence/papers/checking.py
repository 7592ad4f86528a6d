"""Checks a quotation against a paper."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from itertools import pairwise

from arena.base.text import plain, too_long
from arena.evidence.papers import cuts
from arena.evidence.papers.folding import fold
from arena.evidence.papers.matching import FoldedPaper, PaperSearch, TooRepetitive
from arena.evidence.papers.nearest import Discrepancy, PaperWords
from arena.evidence.papers.paper import Coverage, Excerpt, Paper, Range
from arena.evidence.papers.sentences import sentences

MOST_CHARACTERS = 5_000
MOST_LEFT_OUT = 3_000
# What judging one cut costs, in steps of the search.
CUT_STEPS = 100

DOTS = r"(?:…|⋯|\.(?:\s?\.){2,3}(?!(?<=\s\.)\d))"
ELLIPSIS = re.compile(rf"\[\s?{DOTS}\s?\]|\(\s?{DOTS}\s?\)|{DOTS}")
# "[T]he" changes only case. Other words in brackets could change the sense, and are not excused.
EDITORIAL = re.compile(r"(?<!\S)\[([A-Za-z])\](?=[a-z]{2})| ?\[sic\]")
# People put their own quotation marks and stops round what they quote. But .05 is a number.
OPENING = re.compile(r"(?:[\s\"'“”‘’«»„,;:]|\.(?!\d))*")
CLOSING = " \"'“”‘’«».,;:"
CANNOT_REFUTE = {
    Coverage.ABSTRACT: "It is not in the abstract, and the full text is not at hand.",
    Coverage.PART: "It is not on the pages that have text, and the others are scanned.",
    Coverage.EXTRACT: "It is not in the attached copy, which is too short to be the whole paper.",
}


class QuotationStatus(StrEnum):
    FOUND = "found"
    NOT_FOUND = "not_found"
    UNCHECKED = "unchecked"


@dataclass(frozen=True)
class QuotationCheck:
    status: QuotationStatus
    # Of the text that it was checked against.
    digest: str
    # Where it was found, or else the nearest true passage, if any is near.
    passage: Excerpt | None = None
    differences: tuple[Discrepancy, ...] = ()
    # What each ellipsis stands for, so that a reader can judge it.
    left_out: tuple[str, ...] = ()
    # Why it is unchecked.
    reason: str = ""


@dataclass(frozen=True)
class _Placing:
    """Where the parts of a quotation stand, and the first thing that its cuts wrongly drop."""

    ranges: tuple[Range, ...]
    lost: str


class QuotationChecker:
    """Checks any number of quotations against one paper, which it prepares once."""

    def __init__(self, paper: Paper) -> None:
        self.paper = paper

    @cached_property
    def _folded(self) -> FoldedPaper:
        return FoldedPaper(self.paper)

    @cached_property
    def _words(self) -> PaperWords:
        return PaperWords(self.paper.text)

    def check(self, quotation: str) -> QuotationCheck:
        unchecked = QuotationCheck(QuotationStatus.UNCHECKED, self.paper.digest)
        if problem := too_long(quotation, MOST_CHARACTERS):
            return replace(unchecked, reason=problem)
        quotation = EDITORIAL.sub(r"\1", " ".join(plain(quotation).split()))
        parts = [part for part in map(_bare, ELLIPSIS.split(quotation)) if fold(part).text]
        if not any(character.isalnum() for part in parts for character in part):
            return replace(unchecked, reason="The quotation has no words.")
        try:
            placing = self._place(parts)
        except TooRepetitive:
            return replace(unchecked, reason="The text repeats itself too much to be searched.")
        if placing and not placing.lost:
            return self._found(placing.ranges)
        missing = self._missing(_bare(quotation), placing)
        if reason := CANNOT_REFUTE.get(self.paper.coverage):
            return replace(missing, status=QuotationStatus.UNCHECKED, reason=reason)
        return missing

    def _place(self, parts: list[str]) -> _Placing | None:
        """The best way to find the parts in order: fairly cut, of whole words, and close."""
        text, search = self.paper.text, PaperSearch(self._folded)

        def rank(one: _Placing) -> tuple[bool, bool, int]:
            start, end = one.ranges[0][0], one.ranges[-1][1]
            between = sum(after[0] - before[1] for before, after in pairwise(one.ranges))
            return bool(one.lost), _whole_words(text, start, end) != (start, end), between

        placings = []
        for found in search.find(parts[0]):
            search.spend(CUT_STEPS)
            placings.append(_Placing((found,), cuts.lost_before(text, found[0])))
        for part in parts[1:]:
            placings.sort(key=lambda one: one.ranges[-1][1])
            ends = [one.ranges[-1][1] for one in placings]
            longer = []
            for start, end in search.find(part) if placings else ():
                low, high = bisect_left(ends, start - MOST_LEFT_OUT), bisect_right(ends, start)
                search.spend(CUT_STEPS + high - low)
                # From the nearest, or a hidden sign would be excused by a longer way round.
                if earlier := placings[low:high][::-1]:
                    one = min(earlier, key=lambda one: bool(one.lost))
                    lost = one.lost or cuts.lost_between(text, one.ranges[-1][1], start)
                    longer.append(_Placing((*one.ranges, (start, end)), lost))
            placings = longer
        ended = (
            replace(one, lost=one.lost or cuts.lost_after(text, one.ranges[-1][1]))
            for one in placings
        )
        return min(ended, key=rank, default=None)

    def _found(self, ranges: tuple[Range, ...]) -> QuotationCheck:
        text = self.paper.text
        passage = self.paper.excerpt(*_whole_words(text, ranges[0][0], ranges[-1][1]))
        gaps = (text[before[1] : after[0]].strip() for before, after in pairwise(ranges))
        return QuotationCheck(QuotationStatus.FOUND, self.paper.digest, passage, (), tuple(gaps))

    def _missing(self, quotation: str, placing: _Placing | None) -> QuotationCheck:
        missing = QuotationCheck(QuotationStatus.NOT_FOUND, self.paper.digest)
        differences: tuple[Discrepancy, ...]
        if placing:
            start, end = placing.ranges[0][0], placing.ranges[-1][1]
            differences = (Discrepancy("", placing.lost),)
        elif nearest := self._words.nearest(quotation):
            (start, end), differences = nearest
        else:
            return missing
        return replace(missing, passage=self._sentences(start, end), differences=differences)

    def _sentences(self, start: int, end: int) -> Excerpt:
        """The whole of those that this range touches."""
        first, last = start, end
        starts = self.paper.starts
        for index in {bisect_right(starts, start) - 1, bisect_left(starts, end) - 1}:
            for low, high in sentences(self.paper.paragraphs[index].text, MOST_LEFT_OUT):
                if starts[index] + low < end and starts[index] + high > start:
                    first, last = min(first, starts[index] + low), max(last, starts[index] + high)
        return self.paper.excerpt(first, last)


def _bare(words: str) -> str:
    return OPENING.sub("", words, count=1).rstrip(CLOSING)


def _whole_words(text: str, start: int, end: int) -> Range:
    """A selection often misses a letter. What is shown does not."""
    before = re.search(r"[a-zA-Z]*\Z", text[max(start - 40, 0) : start])
    after = re.match(r"[a-zA-Z]*", text[end : end + 40])
    start -= len(before[0]) if before and text[start].isalpha() else 0
    end += len(after[0]) if after and text[end - 1].isalpha() else 0
    return start, end
