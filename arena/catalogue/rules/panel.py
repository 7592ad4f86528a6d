"""Items that are each scored by a few of a panel: their means, spreads and ranks."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar, Self

import pydantic

from arena.base.strict import Key, Strict
from arena.base.text import listing, shorten
from arena.methods.averages import mean, trimmed
from arena.methods.prizes import ranks
from arena.spec.fields.rubric import Scores
from arena.spec.rules import RULES, Figures, OwnPosition, Rule, Tally

# A reviewer is flagged who is this many points of 100 from the others, over so many items.
FAR, FEWEST = 10, 3
# By item and voice: a card from each phase in which they scored it.
Cards = dict[int, dict[str, list[Scores]]]


def shown(value: Fraction | None) -> str | None:
    return None if value is None else trimmed(value, 1)


class ReviewerTotals(Strict):
    """One reviewer's totals for one item, of 100."""

    judge: str
    first: str | None
    final: str | None


class PanelRow(Strict):
    item: int
    text: str
    marks: tuple[ReviewerTotals, ...]
    first_mean: str | None
    mean: str | None
    spread: str | None
    rank: int | None

    @property
    def finals(self) -> str:
        return ", ".join(marks.final for marks in self.marks if marks.final)

    @property
    def working(self) -> str:
        if self.mean is None:
            return "Nobody has scored it."
        before = (
            f" At first it was {self.first_mean}."
            if self.first_mean not in (None, self.mean)
            else ""
        )
        return f"The mean of {self.finals} is {self.mean} of 100. Spread: {self.spread}.{before}"


@dataclass(frozen=True)
class Leaning:
    judge: str
    items: int
    points: str
    flag: str


class PanelFigures(Figures):
    # Best first, unless ranks are withheld.
    rows: tuple[PanelRow, ...]
    partial: bool = False

    item_rows = "rows"

    @property
    def decision(self) -> str | None:
        first = [f"“{shorten(row.text)}”" for row in self.rows if row.rank == 1]
        return f"{'Tied first' if first[1:] else 'First'}: {listing(first[:5])}" if first else None

    @property
    def working(self) -> list[str]:
        return [f"{row.text}: {row.working}" for row in self.rows]

    @property
    def leanings(self) -> list[Leaning]:
        """How far each reviewer's first totals are from those of others on the same items."""
        gaps = defaultdict(list)
        for row in self.rows:
            firsts = {marks.judge: Fraction(marks.first) for marks in row.marks if marks.first}
            for judge, own in firsts.items() if len(firsts) > 1 else []:
                gaps[judge].append(own - (sum(firsts.values()) - own) / (len(firsts) - 1))

        def leaning(judge: str, gap: Fraction) -> Leaning:
            flagged = abs(gap) >= FAR and len(gaps[judge]) >= FEWEST
            flag = ("lenient" if gap > 0 else "harsh") if flagged else ""
            return Leaning(judge, len(gaps[judge]), "+" * (gap > 0) + trimmed(gap, 1), flag)

        means = sorted((mean(own) or Fraction(), judge) for judge, own in gaps.items())
        return [leaning(judge, gap) for gap, judge in means]

    def without(self, items: Collection[int | None]) -> Self:
        """A gap in the ranks would show where the missing item stands."""
        others = sorted((row for row in self.rows if row.item not in items), key=lambda r: r.item)
        return type(self)(
            rows=tuple(r.model_copy(update={"rank": None}) for r in others), partial=True
        )


class OverCards(Rule):
    # A reviewer's card from a later phase replaces theirs from an earlier one.
    phases: tuple[Key, ...] = pydantic.Field(min_length=1)
    rubric: Key

    over = ("each_item", "assigned_items", "all_items")
    wants: ClassVar[tuple[str, ...]] = ("current_items",)
    cumulative = True

    def inputs(self) -> dict[str, str]:
        return {f"{phase}.{self.rubric}": "rubric" for phase in self.phases} | super().inputs()

    def cards(self, tally: Tally) -> Cards:
        cards: Cards = {n: {} for n, entry in tally.current_items.items() if not entry.dropped_in}
        scored = (a for a in tally.answers if a.phase in self.phases and a.values.get(self.rubric))
        for answer in sorted(scored, key=lambda a: (a.voice, a.round, self.phases.index(a.phase))):
            if answer.item in cards:
                card = Scores.of(answer.values[self.rubric], tally.rubric)
                cards[answer.item].setdefault(answer.voice, []).append(card)
        return cards


def totals(by_voice: dict[str, list[Scores]], which: int = -1) -> list[Fraction]:
    return [t for cards in by_voice.values() if (t := cards[which].total) is not None]


@RULES.add
class PanelRule(OverCards):
    rule: str = "panel"

    figures = PanelFigures
    item_template = "rules/panel_item.html"
    in_words = (
        "Each item gets the mean of its reviewers’ latest totals, with the first kept beside "
        "them. Equal means share a rank. An item that nobody scored has none."
    )

    def position_of(self, own: Tally, figures: PanelFigures) -> OwnPosition | None:
        voices = {answer.voice for answer in own.answers}
        given = {
            row.item: marks.final
            for row in figures.rows
            for marks in row.marks
            if marks.judge in voices and marks.final
        }
        said = f"You scored {len(given)} of the {len(figures.rows)}."
        for one in (one for one in figures.leanings if one.judge in voices):
            side = "below" if one.points.startswith("-") else "above"
            said += f" Your first totals averaged {one.points.lstrip('+-')} {side} the others’."
        return OwnPosition(said, given) if given else None

    def compute(self, tally: Tally) -> PanelFigures:
        cards = self.cards(tally)
        finals = {item: totals(by_voice) for item, by_voice in cards.items()}
        means = {item: score for item in cards if (score := mean(finals[item])) is not None}
        ranked = ranks(means)
        rows = [
            PanelRow(
                item=item,
                text=tally.current_items[item].text,
                marks=tuple(
                    ReviewerTotals(
                        judge=voice, first=shown(own[0].total), final=shown(own[-1].total)
                    )
                    for voice, own in by_voice.items()
                ),
                first_mean=shown(mean(totals(by_voice, 0))),
                mean=shown(means.get(item)),
                spread=shown(max(finals[item]) - min(finals[item])) if item in means else None,
                rank=ranked.get(item),
            )
            for item, by_voice in cards.items()
        ]
        return PanelFigures(rows=tuple(sorted(rows, key=lambda row: row.rank or len(rows) + 1)))
