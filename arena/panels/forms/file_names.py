"""Which item a file is for, going by its name. Where that is in doubt, nothing is chosen."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PurePath

from arena.base.words import words_in

# These say nothing of which item is meant.
USUAL = set(
    words_in(
        "a an and the of for in on to with by application app proposal grant item no number final "
        "draft full submission form revised signed copy v version lab dr prof pdf"
    )
)
NUMBERED = re.compile(
    r"(?:^|(?<![a-z])(?:application|app|proposal|item|no\.?|#)[\s_-]*)"
    r"([0-9]{1,4})(?![^\W_]|[.-][0-9])",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Match:
    item: int | None
    why: str


class Matcher:
    def __init__(self, titles: Mapping[int, str], owners: Mapping[int, str]) -> None:
        self.titles = {item: words_in(title) for item, title in titles.items()}
        self.owners = {item: _telling(words_in(owner)) for item, owner in owners.items()}

    def match(self, file_name: str) -> Match:
        stem = PurePath(file_name).stem
        words = words_in(stem)
        same = [item for item, title in self.titles.items() if "".join(title) == "".join(words)]
        if len(same) == 1:
            return Match(same[0], "Matched by its title.")
        telling = _telling(words)
        clues = {
            "title": self._by_title(words),
            "applicant": self._by_owner(telling),
            "number": self._by_number(stem, telling),
        }
        found = {clue: items for clue, items in clues.items() if items}
        if not found:
            return Match(None, "Its name matches no title, applicant or number.")
        agreed = set.intersection(*found.values())
        if len(agreed) != 1:
            return Match(None, "Its name points to more than one.")
        return Match(agreed.pop(), f"Matched by its {' and '.join(found)}.")

    def _by_title(self, words: list[str]) -> set[int]:
        """The whole of a title, or else two or more of its words that are most of the name."""
        name, telling = f" {' '.join(words)} ", _telling(words)
        whole = {n: len(t) for n, t in self.titles.items() if f" {' '.join(t)} " in name}
        shared = {n: len(telling & set(title)) for n, title in self.titles.items()}
        return _best(whole) or _best({n: k for n, k in shared.items() if 1 < k > len(telling) / 2})

    def _by_owner(self, telling: set[str]) -> set[int]:
        return _best({item: len(telling & owner) for item, owner in self.owners.items()})

    def _by_number(self, stem: str, telling: set[str]) -> set[int]:
        """Not the 5 of "5-HT receptors", nor the 3 of "3 month follow-up"."""
        if not (found := NUMBERED.search(stem)) or (item := int(found[1])) not in self.titles:
            return set()
        is_set_apart = found[0] != found[1] or re.match(r"0|[0-9]+(?: - |\. )", stem)
        is_its_own = telling <= {*self.titles[item], *self.owners.get(item, ())}
        return {item} if is_set_apart or is_its_own else set()


def _telling(words: list[str]) -> set[str]:
    return {word for word in words if word not in USUAL and word[1:] and not word.isdigit()}


def _best(scores: Mapping[int, int]) -> set[int]:
    most = max(scores.values(), default=0)
    return {item for item, score in scores.items() if score == most > 0}
