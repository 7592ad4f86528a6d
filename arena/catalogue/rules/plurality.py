"""The option with most votes. A tie, or a want of quorum, leaves the first option standing."""

from collections import Counter
from statistics import median_low

from arena.base.text import listing
from arena.spec.rules import RULES, Place, Tally
from arena.spec.rules.ballots import BallotFigures, OnARoll


class PluralityFigures(BallotFigures):
    option: str
    label: str
    counts: tuple[tuple[str, int], ...]
    tied: bool
    # The lower median of the amounts that the winning voters gave, if they gave any.
    amount: int | None = None

    @property
    def decision(self) -> str | None:
        return self.label

    @property
    def working(self) -> list[str]:
        votes = listing(f"{n} to {label.lower()}" for label, n in self.counts if n) or "none"
        found = f"“{self.label}” has most."
        if self.tied or self.shortfall:
            found = f"{'Without quorum' if self.shortfall else 'On a tie'}, “{self.label}” stands."
        amount = [] if self.amount is None else [f"The median of their amounts is {self.amount}."]
        return [self.turnout, f"Votes: {votes}. {found}", *amount]

    @property
    def bars(self) -> list[tuple[str, int, str]]:
        return self.as_bars(self.counts)


@RULES.add
class Plurality(OnARoll):
    rule: str = "plurality"
    amount: Place | None = None

    figures = PluralityFigures
    reads = {"ballot": "choice", "amount": "scale", "reason": "prose"}
    shown_with = "rules/vote.html"
    in_words = "The option with most votes wins. On a tie, or without quorum, the first one stands."

    def compute(self, tally: Tally) -> PluralityFigures:
        options, ballots = tally.options(self.ballot), self.ballots(tally)
        votes, turnout = Counter(map(self.vote_of, ballots)), self.turnout(tally, len(ballots))
        most = [key for key in options if votes[key] == max(votes.values(), default=0)]
        stands = len(most) != 1 or turnout["cast"] < turnout["cast_needed"]
        option = next(iter(options)) if stands else most[0]
        key = (self.amount or "").partition(".")[2]
        given = (answer.values.get(key) for answer in ballots if self.vote_of(answer) == option)
        amounts = [amount for amount in given if isinstance(amount, int)]
        return PluralityFigures(
            **turnout,
            roll_call=self.roll_call(tally, ballots, options.keys() - {option}),
            option=option,
            label=options[option],
            counts=tally.counts(self.ballot, votes.elements()),
            tied=len(most) != 1,
            amount=median_low(amounts) if amounts else None,
        )
