"""Which hypothesis some words belong to. It goes by shared words, and needs no model."""

from collections import Counter
from math import log, sqrt

from arena.base.words import stem, words_in
from arena.evidence.papers.suggesting import COMMON
from arena.knowledge.queries.hypotheses import HypothesisView, standings
from arena.people.access import Viewer

MOST_SUGGESTED, LEAST_ALIKE = 3, 0.2
ASKING = frozenset(words_in("can how not should we what when whether why will would"))


def ranked(viewer: Viewer, words: str) -> list[tuple[float, HypothesisView]]:
    """All that the viewer may see, each with its likeness from 0 to 1, the most alike first.

    That is the cosine of their stems, of which the rare ones count for more.
    """
    every, sought = standings(viewer), _stems(words[:1000])
    wordings = [list(map(_stems, found.wordings)) for found in every]
    uses = Counter(one for group in wordings for one in frozenset().union(*group))

    def weight(stems: frozenset[str]) -> float:
        return sum(log(1 + (len(every) + 1) / (uses[one] or 1)) ** 2 for one in stems)

    def likeness(stems: frozenset[str]) -> float:
        shared = stems & sought
        # One word in common says little, unless it is half of either.
        if len(shared) < 2 and 2 * len(shared) < max(min(len(stems), len(sought)), 1):
            return 0
        return weight(shared) / sqrt(weight(stems) * weight(sought))

    scored = zip((max(map(likeness, group)) for group in wordings), every, strict=True)
    return sorted(scored, key=lambda pair: (pair[0], pair[1].last_taken_up), reverse=True)


def suggested(viewer: Viewer, words: str) -> list[HypothesisView]:
    best = ranked(viewer, words)[:MOST_SUGGESTED] if words.strip() else []
    return [found for likeness, found in best if likeness >= LEAST_ALIKE]


def _stems(words: str) -> frozenset[str]:
    return frozenset(stem(word) for word in words_in(words) if word not in COMMON | ASKING)
