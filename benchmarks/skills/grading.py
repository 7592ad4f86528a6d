"""Compares a skill's answers with the gold ones. This is evidence for a jury, and no verdict."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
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
    said = f" {' '.join(_words(written))} "
    for words in map(_words, secrets):
        runs = (words[n : n + QUOTED_WORDS] for n in range(max(len(words) - QUOTED_WORDS, 0) + 1))
        if any(len(run := " ".join(one)) >= QUOTED_LETTERS and f" {run} " in said for one in runs):
            return True
    return False


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())
