"""Compares a skill's answers with the gold ones. This is evidence for a jury, and no verdict."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from arena.methods.averages import trimmed

# Text that repeats this many words of a task in a row is quoting it. A shorter answer is
# looked for whole, unless it is so short that it could be said by chance.
QUOTED_WORDS, QUOTED_LETTERS = 10, 20


def percent(part: int | Fraction, whole: int = 1) -> str:
    return f"{trimmed(100 * Fraction(part) / whole, 1)}%" if whole else "–"


def folded(answer: str) -> str:
    return " ".join(answer.casefold().split()).rstrip(".")


@dataclass(frozen=True)
class Label:
    label: str
    # How many tasks had it as their answer, how often it was given, and how often rightly.
    gold: int
    given: int
    right: int

    @property
    def precision(self) -> str:
        return percent(self.right, self.given)

    @property
    def recall(self) -> str:
        return percent(self.right, self.gold)


def by_label(labels: Sequence[str], pairs: Sequence[tuple[str, str]]) -> list[Label]:
    """Each pair is the gold answer and the one given, which is empty if there was none."""
    gold, given = (Counter(folded(pair[side]) for pair in pairs) for side in (0, 1))
    right = Counter(folded(a) for a, b in pairs if folded(a) == folded(b))
    return [Label(one, gold[folded(one)], given[folded(one)], right[folded(one)]) for one in labels]


def quotes(written: str, secrets: Iterable[str]) -> bool:
    said = _words(written)
    whole, runs = f" {' '.join(said)} ", set(_runs(said))
    for words in map(_words, secrets):
        short = " ".join(words) if len(words) < QUOTED_WORDS else ""
        if (len(short) >= QUOTED_LETTERS and f" {short} " in whole) or not runs.isdisjoint(
            _runs(words)
        ):
            return True
    return False


def _runs(words: list[str]) -> Iterator[tuple[str, ...]]:
    return zip(*(words[n:] for n in range(QUOTED_WORDS)), strict=False)


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())
