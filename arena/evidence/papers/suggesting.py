"""Finds the passages of a paper that bear on a point, whichever way they bear.

Sentences are scored by BM25, and by how much they look like a finding. The best are given with
the sentences beside them, since a result and its test are often said one after the other.
"""

import html
import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from math import log

from arena.base.words import stem, words_in
from arena.evidence.papers.paper import Excerpt, Paper, Paragraph, ParagraphKind
from arena.evidence.papers.sentences import sentences

MOST_PASSAGES = 5
LONGEST_PASSAGE = 600
MOST_CHARACTERS = 2_000

# BM25's constants. Length counts for little, since findings are long with figures.
SATURATION, LENGTH_WEIGHT = 0.9, 0.3
# In "the effect of A versus B on C", A and B are all over the paper, and C picks the passage.
ASKS_EFFECT = re.compile(r"\b(?:effects?|impact|influence|efficacy) of\b(.*)\bon\b(.+)", re.I)
TREATMENT_WEIGHT = 0.25
COMMON = frozenset(
    words_in(
        "a an and any are as at be been between by compared did do does effect effects for from "
        "had has have in is it its of on or than that the their there these this those to versus "
        "vs was well were which who with"
    )
)
TEST = re.compile(
    r"\b[pP](?:[ -]values?)?\s*[<>=≤≥]|\bCI\b|confidence interval|\b(?:OR|HR|RR)\b|±|\bNS\b"
)
COMPARISON = re.compile(
    r"significan|\bdiffer|\bsimilar|compar(?:ed|able)|\bthan\b|\bversus\b|\bvs\b", re.I
)
CHANGE = re.compile(
    r"\b(?:higher|lower|greater|less|fewer|more|longer|shorter|better|worse|increased|decreased"
    r"|reduc|improve|unchanged)",
    re.I,
)
# The first that a heading matches, from the outermost. Findings are reported in some, and only
# planned or repeated in others.
SECTIONS = [
    (re.compile(pattern, re.I), weight)
    for pattern, weight in (
        (r"^(?:references|bibliography|title|end matter|acknowledg)", 0.1),
        (r"result|finding", 1.0),
        (r"discussion|conclusion|interpretation|comment", 0.6),
        (r"method|design|introduction|background|objective|\baims?\b|purpose|statistic", 0.35),
    )
]
OTHER_SECTIONS = 0.8
# Prose before the first heading is most often an introduction.
OPENING = 0.5
KINDS = {ParagraphKind.PROSE: 1.0, ParagraphKind.CAPTION: 0.6, ParagraphKind.ROW: 0.5}
DEFINED = re.compile(r"[(\[]([A-Za-z][\w-]{1,9})[)\];,]")


@dataclass(frozen=True)
class _PaperSentence:
    paragraph: int
    start: int
    end: int
    terms: Counter[str]
    # How much it looks like a finding, whatever is asked.
    weight: float


class PassageFinder:
    """Answers any number of points about one paper, which it indexes once."""

    def __init__(self, paper: Paper) -> None:
        self.paper = paper
        self.abbreviations = _abbreviations(paper.text)
        self.sentences = [
            self._sentence(index, start, end)
            for index, paragraph in enumerate(paper.paragraphs)
            if paragraph.kind in KINDS
            for start, end in sentences(paragraph.text, LONGEST_PASSAGE)
        ]
        self.holding: dict[str, list[int]] = defaultdict(list)
        for index, sentence in enumerate(self.sentences):
            for term in sentence.terms:
                self.holding[term].append(index)
        lengths = [one.terms.total() for one in self.sentences]
        self.mean_length = sum(lengths) / max(len(lengths), 1)

    def about(self, point: str) -> list[Excerpt]:
        """The best first. None overlaps another."""
        scores = self._scores(html.unescape(point[:MOST_CHARACTERS]))
        passages: list[Excerpt] = []
        used: set[int] = set()
        for best in sorted(scores, key=lambda index: (-scores[index], index)):
            if best not in used and len(passages) < MOST_PASSAGES:
                first, last = self._widened(best, scores, used)
                used.update(range(first, last + 1))
                start, end = self.sentences[first].start, self.sentences[last].end
                passages.append(self.paper.excerpt(start, end))
        return passages

    def _sentence(self, index: int, start: int, end: int) -> _PaperSentence:
        paragraph, offset = self.paper.paragraphs[index], self.paper.starts[index]
        text = paragraph.text[start:end]
        weight = KINDS[paragraph.kind] * _section_weight(paragraph)
        for pattern, gain in ((TEST, 1.4), (COMPARISON, 1.4), (CHANGE, 1.15)):
            weight *= gain if pattern.search(text) else 1
        terms = Counter(self._terms(text))
        return _PaperSentence(index, offset + start, offset + end, terms, weight)

    def _terms(self, text: str) -> list[str]:
        """An abbreviation also counts as the words that it stands for."""
        spelt = (self.abbreviations.get(word, "") for word in re.findall(r"\w[\w-]*", text))
        words = words_in(" ".join([text, *filter(None, spelt)]))
        return [stem(word) for word in words if word not in COMMON]

    def _scores(self, point: str) -> dict[int, float]:
        asked = dict.fromkeys(self._terms(point), 1.0)
        if effect := ASKS_EFFECT.search(point):
            treatments = set(self._terms(effect[1])) - set(self._terms(effect[2]))
            # However long their description, they do not outweigh the outcome.
            weight = TREATMENT_WEIGHT * min(1, 6 / max(len(treatments), 1)) ** 0.5
            asked.update(dict.fromkeys(treatments & asked.keys(), weight))
        scores: dict[int, float] = defaultdict(float)
        for term, weight in asked.items():
            holding = self.holding.get(term, [])
            rarity = log(1 + (len(self.sentences) - len(holding) + 0.5) / (len(holding) + 0.5))
            for index in holding:
                sentence = self.sentences[index]
                times, length = sentence.terms[term], sentence.terms.total() / self.mean_length
                damping = SATURATION * (1 - LENGTH_WEIGHT + LENGTH_WEIGHT * length)
                scores[index] += weight * rarity * sentence.weight * times / (times + damping)
        return dict(scores)

    def _widened(self, best: int, scores: dict[int, float], used: set[int]) -> tuple[int, int]:
        """Takes in the better neighbour in its paragraph for as long as one fits."""

        def fits(index: int) -> bool:
            if index in used or not 0 <= index < len(self.sentences):
                return False
            low, high = self.sentences[min(index, first)], self.sentences[max(index, last)]
            return low.paragraph == high.paragraph and high.end - low.start <= LONGEST_PASSAGE

        first = last = best
        while beside := list(filter(fits, (last + 1, first - 1))):
            chosen = max(beside, key=lambda index: scores.get(index, 0))
            first, last = min(first, chosen), max(last, chosen)
        return first, last


def _section_weight(paragraph: Paragraph) -> float:
    for heading in paragraph.headings:
        for pattern, weight in SECTIONS:
            if pattern.search(heading):
                return weight
    return OTHER_SECTIONS if paragraph.headings or paragraph.label else OPENING


def _abbreviations(text: str) -> dict[str, str]:
    """Those that the paper defines, as in "body mass index (BMI)"."""
    found: dict[str, str] = {}
    for defined in DEFINED.finditer(text):
        short = defined[1]
        if short not in found and sum(map(str.isupper, short)) >= 2:
            before = text[max(defined.start() - 120, 0) : defined.start()]
            words = re.split(r"[\n.;:()]", before)[-1].split()[-len(short) - 3 :]
            if long := _long_form(short, " ".join(words)):
                found[short] = long
    return found


def _long_form(short: str, before: str) -> str:
    """The shortest ending that has its letters in order, the first of them beginning a word."""
    first, *others = filter(str.isalnum, short.lower())
    lowered = before.lower()
    end = len(lowered)
    for letter in reversed(others):
        if (end := lowered.rfind(letter, 0, end)) < 0:
            return ""
    starts = [found.start() for found in re.finditer(rf"\b{first}", lowered[:end])]
    return lowered[starts[-1] :] if starts else ""
