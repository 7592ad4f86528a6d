"""Yes, no or abstain, with a quorum and a threshold: on one motion, or on each amendment."""

from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from typing import ClassVar, Self

from arena.base.text import letters
from arena.methods.votes import HALF, Division, Verdict
from arena.spec.fields.base import Field
from arena.spec.fields.choice import Choice
from arena.spec.rules import RULES, Answer, Figures, Tally
from arena.spec.rules.ballots import BallotFigures, OnARoll, Share, in_words

OPTIONS = ["yes", "no", "abstain"]
VERDICTS = {"approved": "Approved", "rejected": "Rejected", "no_quorum": "No quorum"}


def _takes(threshold: str) -> str:
    is_simple = Fraction(threshold) <= HALF
    return "more yes than no" if is_simple else f"at least {in_words(threshold)} of yes plus no"


class VoteFigures(BallotFigures):
    yes: int
    no: int
    abstain: int
    yes_needed: int
    threshold: str
    verdict: Verdict

    @property
    def decision(self) -> str | None:
        return VERDICTS[self.verdict] if self.roll else None

    @property
    def favourable(self) -> bool | None:
        return None if self.verdict == "no_quorum" else self.verdict == "approved"

    @property
    def working(self) -> list[str]:
        if self.verdict == "no_quorum":
            return [self.turnout]
        rule, sides = _takes(self.threshold), self.yes + self.no
        found = f"Approval takes {rule}: {self.yes_needed} of {sides}. It had {self.yes}."
        if not sides:
            found = "Everybody abstained, and a vote with no yes fails."
        elif self.yes == self.no:
            found += " A tie fails."
        counts = f"{self.yes} yes, {self.no} no and {self.abstain} abstaining."
        aside = " Abstentions count toward quorum, and not toward approval." if self.abstain else ""
        return [self.turnout, counts + aside, found]

    @property
    def bars(self) -> list[tuple[str, int, str]]:
        parts = {"yes": self.yes, "no": self.no, "abstain": self.abstain}
        parts["did not vote"] = max(self.roll - self.cast, 0)
        return self.as_bars(parts.items())


@RULES.add
class Vote(OnARoll):
    rule: str = "vote"
    threshold: Share = "1/2"

    figures: ClassVar[type[Figures]] = VoteFigures
    reads = {"ballot": "choice", "reason": "prose"}

    @property
    def explanation(self) -> str:
        needs = _takes(self.threshold)
        return (
            f"Quorum is more than {in_words(self.quorum)} of the roll after recusals, abstentions "
            f"included. Approval takes {needs}. A tie fails, and so does a vote with no yes."
        )

    def faults(self, fields: Mapping[str, Field]) -> list[str]:
        field = fields.get(self.ballot)
        usable = not isinstance(field, Choice) or list(field.labels) == OPTIONS
        return [] if usable else [f"{self.ballot} must have the options yes, no and abstain"]

    def compute(self, tally: Tally) -> Figures:
        return self.divided(tally, self.ballots(tally))

    def divided(self, tally: Tally, ballots: list[Answer]) -> VoteFigures:
        votes = Counter(self.vote_of(answer) or "abstain" for answer in ballots)
        yes, no, abstain = (votes[option] for option in OPTIONS)
        shares = Fraction(self.quorum), Fraction(self.threshold)
        division = Division(yes, no, abstain, tally.roll, *shares)
        losing = {"approved": ["no"], "rejected": ["yes"]}.get(division.verdict, [])
        return VoteFigures(
            **self.turnout(tally, division.cast),
            roll_call=self.roll_call(tally, ballots, losing),
            yes=yes,
            no=no,
            abstain=abstain,
            yes_needed=division.yes_needed,
            threshold=self.threshold,
            verdict=division.verdict,
        )


class VoteOnEachFigures(Figures):
    # Each amendment's item number, name and vote.
    motions: tuple[tuple[int, str, VoteFigures], ...]

    @property
    def decision(self) -> str | None:
        return f"{len(self.carried)} of {len(self.motions)} adopted" if self.motions else None

    @property
    def carried(self) -> list[int]:
        return [item for item, _, voted in self.motions if voted.verdict == "approved"]

    @property
    def working(self) -> list[str]:
        return [f"{name}: {v.decision}. {' '.join(v.working)}" for _, name, v in self.motions]

    def without_vote(self, erased: Answer) -> Self:
        motions = (
            (item, name, voted.without_vote(erased) if item == erased.item else voted)
            for item, name, voted in self.motions
        )
        return self.model_copy(update={"motions": tuple(motions)})


@RULES.add
class VoteOnEach(Vote):
    rule: str = "vote_on_each"

    figures = VoteOnEachFigures
    over = ("each_exhibit",)

    @property
    def judged_in(self) -> tuple[str, ...]:
        """An amendment that lacks quorum falls, and the proceedings go on."""
        return ()

    def compute(self, tally: Tally) -> Figures:
        ballots = self.ballots(tally)

        def motion(item: int) -> tuple[int, str, VoteFigures]:
            voted = self.divided(tally, [answer for answer in ballots if answer.item == item])
            return item, f"Amendment {letters(item - len(tally.items) - 1)}", voted

        return VoteOnEachFigures(
            motions=tuple(map(motion, sorted({a.item for a in ballots if a.item})))
        )
