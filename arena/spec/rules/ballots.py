"""What the rules that count ballots on a roll share."""

import re
from collections.abc import Iterable
from fractions import Fraction
from typing import Annotated, Any, Self

from pydantic import AfterValidator

from arena.base.strict import Strict
from arena.methods.votes import Division
from arena.spec.fields.base import Place
from arena.spec.rules.base import Answer, Figures, Rule, Tally
from arena.spec.rules.positions import OwnPosition
from arena.spec.rules.quotations import ERASED

NAMES = {Fraction(1, 2): "half", Fraction(2, 3): "two thirds", Fraction(3, 4): "three quarters"}


def share(written: str) -> str:
    match = re.fullmatch(r"([0-9]{1,3})(?: ?/ ?([1-9][0-9]{0,2}))?", written.strip())
    if match is None or (value := Fraction(int(match[1]), int(match[2] or 1))) > 1:
        raise ValueError("give a fraction from 0 to 1, such as 2/3")
    return str(value)


def below_one(written: str) -> str:
    if Fraction(written) == 1:
        raise ValueError("no vote can have more than the whole roll")
    return written


Share = Annotated[str, AfterValidator(share)]
Quorum = Annotated[Share, AfterValidator(below_one)]


def in_words(written: str) -> str:
    return NAMES.get(Fraction(written), written)


class RollCallLine(Strict):
    """One line of a roll call."""

    voice: str
    vote: str
    reasons: str = ""
    outvoted: bool = False


class BallotFigures(Figures):
    roll: int
    cast: int
    cast_needed: int
    quorum: str
    # Empty for a secret ballot.
    roll_call: tuple[RollCallLine, ...] = ()

    @property
    def shortfall(self) -> int:
        return max(self.cast_needed - self.cast, 0) if self.roll else 0

    @property
    def reasoning(self) -> str:
        """Turnout is the reason only where it fell short."""
        counts = [said for said in self.working if said != self.turnout]
        return self.turnout if self.shortfall or not counts else " ".join(counts[:2])

    def without_vote(self, erased: Answer) -> Self:
        """The count stays."""
        gone = {"vote": ERASED, "outvoted": False}
        cast = (c.model_copy(update=gone) if c.voice == erased.voice else c for c in self.roll_call)
        return self.model_copy(update={"roll_call": tuple(cast)})

    @property
    def dissents(self) -> list[tuple[str, str]]:
        return [
            (cast.voice, cast.reasons) for cast in self.roll_call if cast.outvoted and cast.reasons
        ]

    @property
    def bars(self) -> list[tuple[str, int, str]]:
        return []

    def as_bars(self, parts: Iterable[tuple[str, int]]) -> list[tuple[str, int, str]]:
        """Each part of the roll, with its number and its share in percent."""
        return [(name, n, f"{100 * n / max(self.roll, self.cast, 1):.1f}") for name, n in parts]

    @property
    def turnout(self) -> str:
        if not self.roll:
            return "Nobody was on the roll, or it never came to a vote."
        needs = f"more than {in_words(self.quorum)}" if Fraction(self.quorum) else "any one"
        met = "so it was not met" if self.shortfall else "so it was met"
        return (
            f"{self.cast} of the {self.roll} on the roll took part. Quorum is {needs}, "
            f"which is {self.cast_needed}, {met}."
        )


class OnARoll(Rule):
    ballot: Place
    reason: Place | None = None
    quorum: Quorum = "1/2"
    secret: bool = False

    @property
    def roll_in(self) -> str:
        return self.ballot.partition(".")[0]

    @property
    def judged_in(self) -> tuple[str, ...]:
        return (self.roll_in,)

    def ballots(self, tally: Tally) -> list[Answer]:
        """In the order of their voices, which says nothing of when they were cast."""
        cast = (answer for answer in tally.answers if answer.phase == self.roll_in)
        return sorted(cast, key=lambda answer: answer.voice)

    def without_answer(self, figures: Any, erased: Answer) -> Figures:
        is_vote = self.ballot in (f"{erased.phase}.{key}" for key in erased.values)
        kept: Figures = figures.without_vote(erased) if is_vote else figures
        return kept

    def position_of(self, own: Tally, figures: Any) -> OwnPosition | None:
        votes = own.values(self.ballot)
        if not votes or not isinstance(figures, BallotFigures):
            return None
        said = own.describe(self.ballot, votes[-1])
        alike = [n for option, n, _ in figures.bars if option.lower() == said.lower()]
        if not alike or figures.cast < 2:
            return OwnPosition(f"You voted “{said}”.")
        others = f"{alike[0] - 1 or 'none'} of the other {figures.cast - 1}"
        return OwnPosition(f"You voted “{said}”, with {others}.")

    def vote_of(self, answer: Answer) -> Any:
        return answer.values.get(self.ballot.partition(".")[2])

    def turnout(self, tally: Tally, cast: int) -> dict[str, Any]:
        needed = Division(0, 0, cast, tally.roll, Fraction(self.quorum)).cast_needed
        return {"roll": tally.roll, "cast": cast, "cast_needed": needed, "quorum": self.quorum}

    def roll_call(
        self, tally: Tally, ballots: Iterable[Answer], losing: Iterable[str] = ()
    ) -> tuple[RollCallLine, ...]:
        losers = list(losing)
        return tuple(
            RollCallLine(
                voice=answer.voice,
                vote=tally.describe(self.ballot, vote)
                if (vote := self.vote_of(answer))
                else "Abstain",
                reasons=answer.values.get((self.reason or "").partition(".")[2], ""),
                outvoted=vote in losers,
            )
            for answer in ([] if self.secret else ballots)
        )
