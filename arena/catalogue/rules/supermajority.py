"""A verdict either way by a large majority. Short of that, the split is the result."""

from fractions import Fraction
from math import ceil

from arena.base.text import listing
from arena.spec.rules import RULES, Place, Tally
from arena.spec.rules.ballots import BallotFigures, OnARoll, Share, in_words


class SupermajorityFigures(BallotFigures):
    counts: tuple[tuple[str, int], ...]
    first_views: tuple[tuple[str, int], ...]
    threshold: str
    needed: int

    @property
    def favourable(self) -> bool | None:
        (_, first), (_, second) = self.counts[:2]
        return None if self.shortfall or max(first, second) < self.needed else first > second

    @property
    def decision(self) -> str | None:
        if self.shortfall or not self.cast:
            return None
        sides = sorted(self.counts[:2], key=lambda side: -side[1])
        if self.favourable is None:
            return "Split: " + ", ".join(f"{n} {label.lower()}" for label, n in self.counts[:2])
        return f"{sides[0][0]}, by {sides[0][1]} to {sides[1][1]}"

    @property
    def working(self) -> list[str]:
        def said(counts: tuple[tuple[str, int], ...]) -> str:
            return listing(f"{n} {label.lower()}" for label, n in counts)

        needs = (
            f"A verdict takes {in_words(self.threshold)} of those who took a side: {self.needed}."
        )
        before = [f"First views were {said(self.first_views)}."] if self.first_views else []
        return [self.turnout, f"Votes: {said(self.counts)}. {needs}", *before]

    @property
    def bars(self) -> list[tuple[str, int, str]]:
        return self.as_bars((label.lower(), n) for label, n in self.counts)


@RULES.add
class Supermajority(OnARoll):
    """The ballot's first two options are the sides, and any other abstains."""

    rule: str = "supermajority"
    threshold: Share = "2/3"
    before: Place | None = None

    figures = SupermajorityFigures
    reads = {"ballot": "choice", "before": "choice", "reason": "prose"}
    follows_voices = False
    shown_with = "rules/vote.html"

    @property
    def explanation(self) -> str:
        return (
            f"Either answer needs {in_words(self.threshold)} of those who take a side. Otherwise "
            "the split is reported. Without quorum, alternates sit."
        )

    def compute(self, tally: Tally) -> SupermajorityFigures:
        ballots = self.ballots(tally)
        counts, before = (tally.counts(at, tally.values(at)) for at in (self.ballot, self.before))
        sides = counts[0][1] + counts[1][1]
        return SupermajorityFigures(
            **self.turnout(tally, len(ballots)),
            counts=counts,
            first_views=before if any(n for _, n in before) else (),
            threshold=self.threshold,
            needed=max(ceil(Fraction(self.threshold) * sides), sides // 2 + 1),
        )
