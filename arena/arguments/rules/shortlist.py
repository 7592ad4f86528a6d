"""Cutting the nominations down to those that everyone will rate."""

from collections import defaultdict

import pydantic

from arena.base.text import listing
from arena.engine import Figures, Place, Rule, Tally, spec

MOST_CRUXES = 5


class ShortlistFigures(Figures):
    kept: tuple[str, ...]
    cut: tuple[str, ...]

    @property
    def decision(self) -> None:
        return None

    @property
    def still_open(self) -> tuple[str, ...]:
        return self.kept

    @property
    def working(self) -> list[str]:
        cut = [f"Left off: {listing(self.cut)}."] * bool(self.cut)
        return [f"To be rated: {listing(self.kept) or 'nothing'}.", *cut]


@spec.RULES.add
class Shortlist(Rule):
    """It is given `out`, the labels of what has been withdrawn, withheld or erased."""

    rule: str = "shortlist"
    nominations: Place
    most: int = pydantic.Field(default=MOST_CRUXES, ge=1, le=MOST_CRUXES)

    figures = ShortlistFigures
    reads = {"nominations": "nominations"}
    decides = False
    is_drawn_apart = True
    shown_with = "rules/working.html"

    @property
    def explanation(self) -> str:
        return (
            f"At most {self.most} nominations are rated: the latest round’s first, then those that "
            "more people named, then everyone’s first before anyone’s second."
        )

    def compute(self, tally: Tally) -> ShortlistFigures:
        phase, key = self.nominations.split(".")
        named: dict[str, list[tuple[int, str, int]]] = defaultdict(list)
        for answer in (answer for answer in tally.answers if answer.phase == phase):
            for position, entry in enumerate(answer.values.get(key) or []):
                named[entry["crux"]].append((answer.round, answer.voice, position))

        def order(crux: str) -> tuple[int, int, int, int, str]:
            rounds, voices, positions = zip(*named[crux], strict=True)
            return -max(rounds), -len(set(voices)), min(positions), len(crux), crux

        ordered = tuple(
            sorted(named.keys() - {*tally.rule_inputs.measured.get("out", [])}, key=order)
        )
        return ShortlistFigures(kept=ordered[: self.most], cut=ordered[self.most :])
