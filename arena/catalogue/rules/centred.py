"""Candidates ranked by their judges' centred scores, with nobody's score for their own."""

from collections import defaultdict
from fractions import Fraction

from arena.base.settings import setting
from arena.base.strict import Strict
from arena.base.text import count, listing
from arena.catalogue.fields.ballots import HOLDS, PLAIN
from arena.methods.averages import trimmed
from arena.spec.rules import RULES, Figures, Place, Placing, Rule, Tally

# By judge, then by candidate.
Sheets = dict[str, dict[str, Fraction]]


class CentredRow(Strict):
    candidate: str
    rank: int
    score: str
    raw: tuple[str, ...]
    centred: tuple[str, ...]
    tie: str = ""

    @property
    def working(self) -> str:
        sums = f"Scores of {listing(self.raw)} are {listing(self.centred)} once centred."
        return f"{sums} Their mean is {self.score}. {self.tie}".strip()


class CentredFigures(Figures):
    placed: tuple[CentredRow, ...]
    ballots: int
    members: int
    tier: int
    # Where citations are checked: how many, or None if nobody did, and those that failed.
    verifies: bool = False
    checked: int | None = None
    failed: tuple[str, ...] = ()

    @property
    def winners(self) -> list[str]:
        return [placed.candidate for placed in self.placed if placed.rank == 1]

    @property
    def placings(self) -> list[Placing]:
        return [
            Placing(one.rank, f"No. {one.candidate}", voice=one.candidate, wins=one.rank == 1)
            for one in self.placed
        ]

    @property
    def reasoning(self) -> str:
        if not self.placed:
            return self.turnout
        best, *rest = self.placed
        lead = f", against {rest[0].score} for the next" if rest else ""
        said = f"Its judges scored it {best.score} above their own means{lead}."
        return " ".join(filter(None, [said, best.tie, self.turnout]))

    @property
    def is_cleared(self) -> bool:
        return not self.verifies or (self.checked is not None and not self.failed)

    @property
    def decision(self) -> str | None:
        if not self.winners:
            return None
        won = "share first place" if self.winners[1:] else "wins"
        cleared = f" · {'Cleared' if self.is_cleared else 'Not cleared'} for hand-off"
        return f"No. {listing(self.winners)} {won}{cleared * self.verifies}"

    @property
    def favourable(self) -> bool | None:
        return self.is_cleared if self.winners else None

    @property
    def still_open(self) -> list[str]:
        return [placed.candidate for placed in self.placed if placed.rank <= self.tier]

    @property
    def turnout(self) -> str:
        return f"{self.ballots} of {count(self.members, 'member')} gave a ballot."

    @property
    def checking(self) -> str:
        if self.checked is None:
            return "Nobody checked the citations." * self.verifies
        failed = f"These failed: {listing(self.failed)}." if self.failed else "None failed."
        return f"{count(self.checked, 'reference')} checked. {failed}"

    @property
    def working(self) -> list[str]:
        each = (f"No. {placed.candidate}: {placed.working}" for placed in self.placed)
        return list(filter(None, [self.turnout, *each, self.checking]))


@RULES.add
class Centred(Rule):
    rule: str = "centred"
    ballots: Place
    checks: Place | None = None
    tier: int = setting(3, "Candidates that go on to a next tier", ge=2, le=20)

    figures = CentredFigures
    reads = {"ballots": "ballot", "checks": "attestations"}
    in_words = (
        "Nobody’s score for their own candidate counts. Each judge’s mean is taken off their "
        "other scores, and candidates rank by the mean of what is left. A tie goes to the one "
        "that more judges put above the other, and is then shared. The last tier stands."
    )

    @property
    def roll_in(self) -> str:
        return self.ballots.partition(".")[0]

    def compute(self, tally: Tally) -> CentredFigures:
        ballots = sorted(tally.given(self.ballots), key=lambda given: given[0].voice)
        sheets = {
            answer.voice: {
                c: Fraction(s) for c, s in ballot["scores"].items() if c not in ballot["own"]
            }
            for answer, ballot in ballots
        }
        attested = tally.values(self.checks)
        checks = [check for value in attested for check in value["checks"]]
        return CentredFigures(
            placed=tuple(_placed(sheets)),
            ballots=len(sheets),
            members=tally.roll,
            tier=self.tier,
            verifies=self.checks is not None,
            checked=len(checks) if attested else None,
            failed=tuple(
                sorted({cited for cited, verdict in checks if verdict not in (HOLDS, PLAIN)})
            ),
        )


def _placed(sheets: Sheets) -> list[CentredRow]:
    given = defaultdict(list)
    for sheet in sheets.values():
        for candidate, score in sheet.items():
            given[candidate].append((score, score - sum(sheet.values(), Fraction()) / len(sheet)))
    means = {
        c: sum((centred for _, centred in own), Fraction()) / len(own) for c, own in given.items()
    }

    def beats(one: str, other: str) -> bool:
        both = [sheet for sheet in sheets.values() if one in sheet and other in sheet]
        return sum((s[one] > s[other]) - (s[one] < s[other]) for s in both) > 0

    level = {
        c: [other for other in means if other != c and means[other] == means[c]] for c in means
    }
    order = {c: (means[c], sum(beats(c, o) - beats(o, c) for o in level[c])) for c in means}

    def tie(candidate: str) -> str:
        if not level[candidate]:
            return ""
        shared = any(order[other] == order[candidate] for other in level[candidate])
        return (
            "Tied head to head too, so it is shared."
            if shared
            else "Tied, and placed head to head."
        )

    placed = (
        CentredRow(
            candidate=candidate,
            rank=1 + sum(other > order[candidate] for other in order.values()),
            score=trimmed(means[candidate]),
            raw=tuple(trimmed(raw) for raw, _ in own),
            centred=tuple(trimmed(centred) for _, centred in own),
            tie=tie(candidate),
        )
        for candidate, own in given.items()
    )
    return sorted(placed, key=lambda one: (one.rank, one.candidate))
