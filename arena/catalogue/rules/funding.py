"""The funding line: a budget, filled down a panel's ranking."""

from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from typing import Any

from arena.base.settings import setting
from arena.base.strict import Key, Strict
from arena.base.text import count, listing
from arena.catalogue.rules.panel import OverCards, shown, totals
from arena.methods import funding
from arena.methods.averages import mean
from arena.spec.fields.amounts import Money, exact, from_hundredths, hundredths
from arena.spec.fields.base import Dimension
from arena.spec.fields.rubric import Scores
from arena.spec.rules import RULES, Figures, Place, Tally

MISFITS = {"skip": "is skipped", "stop": "stops the list", "part": "is part-funded"}
STATUSES = {
    "funded": "Funded",
    "part": "Part-funded",
    "reserve": "Reserve",
    "below": "Below the floor",
    "unscored": "Not scored",
    "refused": "Not funded",
    "declined": "Declined",
    "ineligible": "Ineligible",
}


class GrantAward(Strict):
    item: int
    text: str
    requested: Money
    status: str
    mean: str | None = None
    rank: int | None = None
    award: Money = 0
    running: Money = 0
    reserve: int | None = None
    tie: str = ""
    # The reason for an override.
    reasons: str = ""

    @property
    def label(self) -> str:
        return STATUSES[self.status] + (f" {self.reserve}" if self.reserve else "")

    @property
    def amounts(self) -> list[str]:
        given = [f"{self.award:,}", f"{self.running:,}"] if self.award else ["–", "–"]
        return [f"{self.requested:,}", *given]

    @property
    def working(self) -> str:
        ranked = f"It ranks {self.rank}, with a mean of {self.mean}." if self.rank else ""
        said = [
            f"{self.label}: {self.award:,} of the {self.requested:,} requested.",
            ranked,
            self.tie,
        ]
        return " ".join(filter(None, [*said, self.reasons and f"Overridden: {self.reasons}"]))


class FundingFigures(Figures):
    budget: Money
    currency: str
    floor: int
    awards: tuple[GrantAward, ...]

    item_rows = "awards"

    @cached_property
    def ranked(self) -> int:
        return sum(award.rank is not None for award in self.awards)

    @cached_property
    def funded(self) -> int:
        return sum(award.award > 0 for award in self.awards)

    @property
    def spent(self) -> int | Decimal:
        return exact(sum(award.award for award in self.awards))

    @property
    def left(self) -> int | Decimal:
        return exact(self.budget - self.spent)

    @property
    def decision(self) -> str | None:
        if not any(award.rank for award in self.awards):
            return None
        money = f"{self.spent:,} of {self.budget:,} {self.currency}".strip()
        return f"{self.funded} of {len(self.awards)} funded, with {money}"

    @property
    def last_funded(self) -> int | None:
        return next((award.item for award in reversed(self.awards) if award.award), None)

    @property
    def segments(self) -> list[tuple[str, str]]:
        """Where each award starts in the budget, and how wide it is, in percent."""
        spans = ((a.running - a.award, a.award) for a in self.awards if a.award)
        return [
            (f"{100 * at / self.budget:.2f}", f"{100 * n / self.budget:.2f}") for at, n in spans
        ]

    @property
    def total(self) -> str:
        return f"The awards come to {self.spent:,}, which leaves {self.left:,} of the budget."

    @property
    def working(self) -> list[str]:
        return [self.total, *(f"{award.text}: {award.working}" for award in self.awards)]

    @property
    def reasoning(self) -> str:
        order = f"The {self.ranked} scored rank by their mean, and need {self.floor} of 100."
        overridden = sum(bool(award.reasons) for award in self.awards)
        departures = f" The ranking was overridden for {overridden}." * bool(overridden)
        return f"{order}{departures} {self.total}"

    def standing(self, item: int) -> str:
        if not (award := self.about(item)).rank:
            return ""
        return (
            f"It ranked {award.rank} of {self.ranked}, with a mean score of {award.mean} of 100. "
            f"The quality floor was {self.floor}, and {count(self.funded, 'was', 'were')} funded."
        )

    def notice(self, item: int) -> str:
        award = self.about(item)
        assert award is not None
        given = f"{award.award:,} {self.currency}".strip()
        return {
            "funded": f"Your application is funded, with {given}.",
            "part": f"Your application is funded in part, with {given} of {award.requested:,}.",
            "reserve": "Your application is a reserve: it is funded only if money is freed.",
            "declined": "You have declined the award, or withdrawn your application.",
            "ineligible": "Your application was not eligible, so it was not reviewed.",
        }.get(award.status, "Your application is not funded.")


@RULES.add
class Funding(OverCards):
    rule: str = "funding"
    # The column of the items that holds what each requests.
    amount: Key
    override: Place | None = None
    reason: Place | None = None
    budget: Money | None = setting(None, "Budget", kind="amount", gt=0)
    currency: str = setting("", "Currency or unit", "Such as EUR, or GPU hours.", max_length=20)
    floor: int = setting(
        50, "Quality floor", "The least mean, of 100, that is funded.", ge=0, le=100
    )
    misfit: funding.Misfit = setting("skip", "An application that does not fit", "", MISFITS)
    tie_criterion: str = setting(
        "", "Criterion that breaks a tie", "Leave it empty for the heaviest.", max_length=120
    )

    figures = FundingFigures
    reads = {"override": "amount", "reason": "prose"}
    wants = ("current_items", "lots", "withdrawn")
    table_label = "The funding line, as CSV"

    @property
    def explanation(self) -> str:
        return (
            f"The budget is filled down the ranking, to a mean of {self.floor}. "
            f"One that does not fit {MISFITS[self.misfit]}. A tie goes to the higher mean on "
            f"{self.tie_criterion or 'the heaviest dimension'}, and then to a recorded lottery. An "
            "override needs a reason, and is met first. A declined award completes one that is "
            "partial, and then goes to the reserves."
        )

    def misfits(self, rubric: Sequence[Dimension]) -> dict[str, str]:
        known = listing((dimension.label for dimension in rubric), "or")
        unknown = f"“{self.tie_criterion}” is not in the rubric. Choose {known}."
        return {} if self._criterion(rubric) else {"tie_criterion": unknown}

    def unready(self) -> list[str]:
        return [] if self.budget else ["No budget has been set."]

    def rehearsed(self) -> dict[str, Any]:
        return {"budget": self.budget or 10_000, "floor": 0}

    def objections(self, tally: Tally) -> dict[str, str]:
        key, spent = (self.override or "").partition(".")[2], Decimal(0)
        for item, given in self._of_this_round(tally, self.override).items():
            amount = exact(given)
            if amount > (requested := self._requested(tally, item)):
                return {f"{item}.{key}": f"That is more than the {requested:,} requested."}
            if (spent := spent + amount) > (self.budget or 0):
                over = f"With this, the overrides come to {spent:,}. The budget is {self.budget:,}."
                return {f"{item}.{key}": over}
        return {}

    def compute(self, tally: Tally) -> FundingFigures:
        cards, criterion = self.cards(tally), self._criterion(tally.rubric)
        means = {n: score for n in cards if (score := mean(totals(cards[n]))) is not None}
        merits = {item: _merit(list(cards[item].values()), criterion) for item in means}
        ranked = sorted(
            means, key=lambda n: (-means[n], -merits[n], tally.rule_inputs.lots.get(n, ""), n)
        )
        overrides = self._of_this_round(tally, self.override)
        reasons = self._of_this_round(tally, self.reason)
        worthy = [(n, self._requested(tally, n)) for n in ranked if means[n] >= self.floor]
        declined = tally.rule_inputs.withdrawn
        line = funding.line(
            [(n, hundredths(amount)) for n, amount in worthy],
            hundredths(self.budget or 0),
            self.misfit,
            {n: hundredths(amount) for n, amount in overrides.items()},
            declined,
            tally.rule_inputs.topping_up,
        )
        given = {n: from_hundredths(amount) for n, amount in line.items()}
        settled = {*given, *overrides, *declined}
        reserves = {
            n: place for place, n in enumerate((n for n, _ in worthy if n not in settled), 1)
        }
        level, wholly_level = Counter(means.values()), Counter((means[n], merits[n]) for n in means)

        def status(item: int) -> str:
            cases = {
                "declined": item in declined,
                "funded": given.get(item) == self._requested(tally, item),
                "part": item in given,
                "refused": item in overrides,
                "reserve": item in reserves,
                "below": item in means,
                "unscored": item in cards,
            }
            return next((name for name, is_so in cases.items() if is_so), "ineligible")

        def tie(item: int) -> str:
            if item not in means or level[means[item]] == 1:
                return ""
            by_lot = wholly_level[means[item], merits[item]] > 1
            return f"Tied, and placed by {'lot' if by_lot else criterion}."

        awards, running = [], Decimal(0)
        for place, item in enumerate(
            [*ranked, *(n for n in tally.current_items if n not in means)], 1
        ):
            running += given.get(item, 0)
            awards.append(
                GrantAward(
                    item=item,
                    text=tally.current_items[item].text,
                    requested=self._requested(tally, item),
                    status=status(item),
                    mean=shown(means.get(item)),
                    rank=place if item in means else None,
                    award=given.get(item, 0),
                    running=running,
                    reserve=reserves.get(item),
                    tie=tie(item),
                    reasons=reasons.get(item, "") if item in overrides else "",
                )
            )
        return FundingFigures(
            budget=self.budget or 0, currency=self.currency, floor=self.floor, awards=tuple(awards)
        )

    def long_table(self, tally: Tally, figures: FundingFigures) -> list[list[object]]:
        listed = (key for entry in tally.current_items.values() for key in entry.details)
        columns = [key for key in dict.fromkeys(listed) if key != self.amount]
        headings = ["rank", "mean", "status", "requested", "award", "running_total"]
        rows = (
            [
                *(a.item, a.text, *map(tally.current_items[a.item].details.get, columns)),
                *(a.rank, a.mean, a.label, a.requested, a.award, a.running),
            ]
            for a in figures.awards
        )
        return [["item", "title", *columns, *headings], *rows]

    def _criterion(self, rubric: Sequence[Dimension]) -> str:
        named = (d for d in rubric if self.tie_criterion.casefold() in ("", d.label.casefold()))
        return next((d.label for d in sorted(named, key=lambda d: -d.weight)), "")

    def _requested(self, tally: Tally, item: int) -> int | Decimal:
        return exact(tally.current_items[item].details.get(self.amount, 0))

    def _of_this_round(self, tally: Tally, place: str | None) -> dict[int, Any]:
        given = (
            ((a.item, v) for a, v in tally.given(place) if a.round == tally.round) if place else ()
        )
        return dict(
            sorted((item, value) for item, value in given if item in tally.current_items and item)
        )


def _merit(by_reviewer: list[list[Scores]], criterion: str) -> Fraction:
    """Where nobody could score the criterion, it loses to any that was scored."""
    lines = (line for own in by_reviewer for line in own[-1].lines)
    found = mean([n.merit for n in lines if n.dimension.label == criterion and n.merit is not None])
    return Fraction(-1) if found is None else found
