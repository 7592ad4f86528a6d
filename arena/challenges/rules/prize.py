"""Who wins a bounty, and how its prize is shared."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction
from typing import Any, Literal, Self

from arena.base.settings import setting
from arena.base.strict import Strict
from arena.base.text import count, listing
from arena.challenges.rules.leaderboard import LEADERS, BountyRule, Leaderboard, LeaderboardFigures
from arena.engine import Figures, Place, Tally, spec
from arena.ledger.amounts import PER_TOKEN, written
from arena.methods.averages import trimmed
from arena.methods.prizes import ranks, shared

FEWEST_VOTES = 2
POLICIES = {
    "": "Not decided yet",
    "winner": "The winner takes all",
    "podium": "50%, 30% and 20% to the first three",
}
PLACES = {"winner": [Fraction(1)], "podium": [Fraction(n, 100) for n in (50, 30, 20)]}


class PrizeAward(Strict):
    item: int
    name: str
    voice: str
    place: int
    share: str
    tokens: str

    @property
    def percent(self) -> str:
        return trimmed(Fraction(self.share) * 100)


class PrizeFigures(Figures):
    board: LeaderboardFigures
    # In thousandths: what was pledged, and what the treasury adds.
    pledged: int
    stake: int
    awards: tuple[PrizeAward, ...]
    # By entry: what its replication found.
    replications: dict[int, str]
    vote: str
    why_none: str

    @property
    def decision(self) -> str:
        if not self.awards:
            return "No award"
        first = [award.name for award in self.awards if award.place == 1]
        if len(first) == len(self.awards):
            return f"{'Joint winners' if first[1:] else 'Winner'}: {listing(first)}"
        return f"Ranking: {', '.join(f'{award.place}. {award.name}' for award in self.awards)}"

    @property
    def purse(self) -> str:
        added = f", and the treasury adds {written(self.stake)}" if self.stake else ""
        back = "Whatever is not awarded goes back, in proportion."
        return f"Funders pledged {written(self.pledged)} tokens{added}. {back}"

    def at_share(self, percent: int) -> Self:
        purse = (self.pledged + self.stake) * percent // 100
        due = ({"tokens": written(int(purse * Fraction(one.share)))} for one in self.awards)
        awards = (one.model_copy(update=cut) for one, cut in zip(self.awards, due, strict=True))
        said = f"On appeal, {percent}% of the prize stands." if percent else "Nothing is paid."
        return self.model_copy(update={"awards": tuple(awards), "vote": f"{self.vote} {said}"})

    @property
    def is_tied(self) -> bool:
        return len({award.place for award in self.awards}) < len(self.awards)

    @property
    def placings(self) -> list[spec.Placing]:
        won = {award.item for award in self.awards if award.place == 1}
        return [replace(one, wins=one.item in won) for one in self.board.placings]

    @property
    def working(self) -> list[str]:
        paid = (f"{a.name} gets {a.percent}%: {a.tokens} tokens." for a in self.awards)
        return list(
            filter(None, [self.why_none, self.vote, self.purse, *paid, *self.board.working])
        )

    @property
    def favourable(self) -> bool:
        return bool(self.awards)

    @property
    def shares(self) -> dict[str, Fraction]:
        return {award.voice: Fraction(award.share) for award in self.awards}

    @property
    def disputed(self) -> list[int]:
        return self.board.disputed if self.awards else []

    @property
    def lowest_score(self) -> Fraction | None:
        won = {award.item for award in self.awards}
        scores = (Fraction(p.score) for p in self.board.placed if p.item in won and p.score)
        return min(scores, default=None)


class PaidBounty(BountyRule):
    payout_policy: Literal["", "winner", "podium"] = setting("", "Payout policy", "", POLICIES)

    def unready(self) -> list[str]:
        return super().unready() + ([] if self.payout_policy else ["Its payout policy is blank."])

    def rehearsed(self) -> dict[str, Any]:
        return super().rehearsed() | {"payout_policy": "podium"}


@spec.RULES.add
class Prize(PaidBounty, Leaderboard):
    """The first option of `replication` confirms an entry, and that of `ballot` awards."""

    rule: str = "prize"
    pledges: Place
    replication: Place
    ballot: Place

    figures = PrizeFigures
    reads = Leaderboard.reads | {"pledges": "pledge", "replication": "choice", "ballot": "choice"}
    over = ("arena", "each_admitted")
    reads_repeats = True
    names_payees = True
    cumulative = False

    @property
    def explanation(self) -> str:
        return (
            f"{self.method} The first {LEADERS} who score {self.floor} or more are replicated, and "
            "only those that replicate can win. An award takes a majority of the judges who vote, "
            f"and {FEWEST_VOTES} votes. Those who tie split the places that they cover. With no "
            "award, the funders are refunded."
        )

    def compute(self, tally: Tally) -> PrizeFigures:
        board, scores = self.scored(tally)
        found = self._replications(tally, board.still_open)
        confirmed = {item: scores[item] for item, (holds, _) in found.items() if holds}
        vote, carried = self._vote(tally)
        reasons = {
            "No entry was submitted and passed the safety screen.": not board.placed,
            f"No entry scored {self.floor} or more.": not board.still_open,
            "None of the leaders was replicated.": not confirmed,
            "The judges did not vote for an award.": not carried,
        }
        why_none = next((reason for reason, applies in reasons.items() if applies), "")
        pledged = sum(pledge["thousandths"] for pledge in tally.values(self.pledges))
        stake, places = tally.stake * PER_TOKEN, ranks(confirmed)
        shares = {} if why_none else shared(places, PLACES[self.payout_policy])
        awards = (
            PrizeAward(
                item=item,
                name=tally.rule_inputs.entries[item][0],
                voice=tally.rule_inputs.entries[item][1],
                place=places[item],
                share=str(shares[item]),
                tokens=written(int((pledged + stake) * shares[item])),
            )
            for item in sorted(shares, key=lambda item: (places[item], item))
        )
        return PrizeFigures(
            board=board,
            pledged=pledged,
            stake=stake,
            awards=tuple(awards),
            replications={item: words for item, (_, words) in found.items()},
            vote=vote if board.still_open else "",
            why_none=why_none,
        )

    def _replications(self, tally: Tally, leaders: list[int]) -> dict[int, tuple[bool, str]]:
        """Every report on an entry must confirm it."""
        labels, found = tally.options(self.replication), {}
        for item in leaders:
            said = set(tally.values(self.replication, item))
            words = listing(label.lower() for key, label in labels.items() if key in said)
            found[item] = (said == {next(iter(labels))}, words or "not reported on")
        return found

    def _vote(self, tally: Tally) -> tuple[str, bool]:
        votes = Counter(tally.values(self.ballot))
        cast, favour = votes.total(), votes[next(iter(tally.options(self.ballot)))]
        needed = max(cast // 2 + 1, FEWEST_VOTES)
        said = f"{favour} of {count(cast, 'judge')} voted for an award, which takes {needed}."
        return said, favour >= needed
