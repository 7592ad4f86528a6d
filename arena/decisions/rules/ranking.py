"""Ranks options by the weighted mean of their scores."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from arena.base.text import listing, shorten
from arena.decisions.fields import SCORES, AgreedCriterion, Criteria
from arena.decisions.rules.ranking_figures import (
    GivenScore,
    LearningForCost,
    OptionRanking,
    RankedOption,
    Reordering,
    ScoreGap,
    WeighedCriterion,
)
from arena.engine import Place, Rule, Tally, spec
from arena.methods import weighing
from arena.methods.averages import mean, rounded, trimmed

MOST_GAPS = 5
# By voice, item and the name of a criterion.
GivenScores = dict[str, dict[int, Mapping[str, Any]]]


@dataclass(frozen=True)
class ScoreSheet:
    """Everyone's scores at one moment."""

    given: GivenScores
    criteria: Sequence[AgreedCriterion]
    items: Sequence[int]

    def cell(self, item: int, criterion: int) -> dict[str, int]:
        """By voice. "Cannot say" is left out."""
        name = self.criteria[criterion].name
        said = {voice: own.get(item, {}).get(name) for voice, own in sorted(self.given.items())}
        return {voice: score for voice, score in said.items() if isinstance(score, int)}

    def means(self, item: int) -> list[Fraction | None]:
        cells = (self.cell(item, n).values() for n in range(len(self.criteria)))
        return [mean(map(Fraction, cell)) for cell in cells]

    @property
    def scored(self) -> dict[int, list[Fraction | None]]:
        return {item: means for item in self.items if any(means := self.means(item))}

    @property
    def weights(self) -> list[int]:
        """Like is compared with like, so a criterion that some option lacks counts for none."""
        scored = self.scored.values()
        return [
            one.weight * (bool(scored) and all(means[n] for means in scored))
            for n, one in enumerate(self.criteria)
        ]

    @property
    def table(self) -> weighing.ScoreTable:
        scored = self.scored if any(self.weights) else {}
        return {item: [one or Fraction() for one in means] for item, means in scored.items()}

    @property
    def totals(self) -> dict[int, Fraction]:
        return weighing.totals(self.table, self.weights)


class ScoresRule(Rule):
    """What the rules that read the scores share."""

    criteria: Place
    scores: Place
    rescores: Place

    over = ("arena", "all_items")

    def agreed(self, tally: Tally) -> list[AgreedCriterion]:
        field = tally.fields[self.criteria]
        assert isinstance(field, Criteria)
        drafts = tally.values(self.criteria)
        return [AgreedCriterion(**one) for one in drafts[-1]] if drafts else list(field.suggested)

    def sheet(self, tally: Tally, *places: str) -> ScoreSheet:
        """Each person's scores from the last of these places in which they gave any."""
        given: GivenScores = {}
        for answer, scores in (said for place in places for said in tally.given(place)):
            if answer.item:
                given.setdefault(answer.voice, {})[answer.item] = scores
        return ScoreSheet(given, self.agreed(tally), list(tally.items))

    def faults_in(self, procedure: spec.Procedure) -> list[str]:
        phases = (p for p in procedure.phases if self.criteria.startswith(f"{p.key}."))
        seats = sum(r.seats.max for p in phases for r in procedure.roles if r.key in p.who)
        return [f"{self.criteria} must be answered by one seat"] if seats > 1 else []


@spec.RULES.add
class WeightedScores(ScoresRule):
    rule: str = "weighted_scores"
    # A choice whose first option accepts the criteria.
    assent: Place

    figures = OptionRanking
    reads = {
        "criteria": "criteria",
        "assent": "choice",
        "scores": "criterion_scores",
        "rescores": "criterion_scores",
    }
    cumulative = True
    item_template = "rules/weighted_scores_item.html"
    table_label = "Scores"
    in_words = (
        f"Each option’s total is the weighted mean of its mean scores, from 1 to {SCORES[-1]}. "
        "A later score replaces its author’s first. A criterion on which some option has no score "
        "is left out for all. A tie is shared."
    )

    def position_of(self, own: Tally, figures: OptionRanking) -> spec.OwnPosition | None:
        agreed = [AgreedCriterion(name=one.text, weight=one.weight) for one in figures.criteria]
        totals = replace(self.sheet(own, self.scores, self.rescores), criteria=agreed).totals
        best = [
            row
            for row in figures.rows
            if row.rank and totals.get(row.item) == max(totals.values(), default=0)
        ]
        if not best:
            return None
        named = listing(f"“{shorten(row.option)}” (the group’s no. {row.rank})" for row in best)
        return spec.OwnPosition(f"Your own scores put first {named}.")

    def compute(self, tally: Tally) -> OptionRanking:
        first, again = self.sheet(tally, self.scores), self.sheet(tally, self.rescores)
        now = self.sheet(tally, self.scores, self.rescores)
        accepts = next(iter(tally.options(self.assent)))
        assent = [said for answer, said in tally.given(self.assent) if answer.round == tally.round]
        changed = sum(first.given.get(voice, own) != own for voice, own in again.given.items())
        rows = _rows(tally.items, first, now)
        return OptionRanking(
            criteria=tuple(_weighed(now, n) for n in range(len(now.criteria))),
            rows=rows,
            gaps=_gaps(first, now),
            learning=_learning(rows, tally.rule_inputs.measured.get("experiments", [])),
            scorers=len(now.given),
            changed=changed if again.given else None,
            accepted=assent.count(accepts),
            objected=len(assent) - assent.count(accepts),
        )

    def without_answer(self, figures: OptionRanking, erased: spec.Answer) -> OptionRanking:
        if not {f"{erased.phase}.{key}" for key in erased.values} & {self.scores, self.rescores}:
            return figures

        def without(gap: ScoreGap) -> ScoreGap:
            kept = tuple(one for one in gap.scores if one.voice != erased.voice)
            return gap.model_copy(update={"scores": kept})

        return figures.model_copy(update={"gaps": tuple(map(without, figures.gaps))})

    def long_table(self, tally: Tally, figures: OptionRanking) -> list[list[object]]:
        rows: list[list[object]] = [
            [row.option, row.rank, row.total, one.text, one.weight, shown, *(ends or ("", ""))]
            for row in figures.rows
            for one, shown, ends in zip(figures.criteria, row.shown_means, row.ranges, strict=True)
        ]
        header = ["option", "rank", "total", "criterion", "weight", "mean", "lowest", "highest"]
        return [list(header), *rows]


def _rows(
    options: Mapping[int, str], first: ScoreSheet, now: ScoreSheet
) -> tuple[RankedOption, ...]:
    totals, before, weights = now.totals, first.totals, now.weights
    ranks = weighing.ranks(totals)

    def row(item: int) -> RankedOption:
        means, cells = now.means(item), [now.cell(item, n).values() for n in range(len(weights))]
        arithmetic = "It has too few scores to be ranked."
        if item in totals:
            terms = " + ".join(f"{w} × {_exact(m)}" for w, m in zip(weights, means) if w and m)  # noqa: B905
            arithmetic = f"({terms}) ÷ {sum(weights)} = {rounded(totals[item], 2)}."
        return RankedOption(
            item=item,
            option=options[item],
            rank=ranks.get(item),
            total=rounded(totals[item], 2) if item in totals else None,
            first_total=rounded(before[item], 2) if item in before else None,
            means=tuple(str(one) if one else None for one in means),
            ranges=tuple((min(cell), max(cell)) if cell else None for cell in cells),
            arithmetic=arithmetic,
        )

    return tuple(map(row, sorted(options, key=lambda item: ranks.get(item, len(options) + 1))))


def _exact(value: Fraction) -> str:
    return trimmed(value) if (100 * value).denominator == 1 else str(value)


def _weighed(sheet: ScoreSheet, place: int) -> WeighedCriterion:
    criterion, weights = sheet.criteria[place], sheet.weights
    if not weights[place]:
        return WeighedCriterion(text=criterion.name, weight=criterion.weight, share=None)
    share, ranks = Fraction(weights[place], sum(weights)), weighing.ranks(sheet.totals)
    found = [
        Reordering(
            share=trimmed(100 * one.share, 1),
            points=trimmed(100 * abs(one.share - share), 1),
            rising=one.rising,
            gains=one.gains,
            loses=one.loses,
        )
        for one in weighing.crossings(sheet.table, weights, place)
    ]
    at_the_top = [one for one in found if ranks[one.loses] == 1]
    return WeighedCriterion(
        text=criterion.name,
        weight=criterion.weight,
        share=trimmed(100 * share, 1),
        below=next((one for one in at_the_top if not one.rising), None),
        above=next((one for one in at_the_top if one.rising), None),
        nearest=next(iter(found), None),
    )


def _gaps(first: ScoreSheet, now: ScoreSheet) -> tuple[ScoreGap, ...]:
    whole, found = sum(one.weight for one in first.criteria), []
    for item in first.items:
        for place, criterion in enumerate(first.criteria):
            cell, later = first.cell(item, place), now.cell(item, place)
            if not cell or not (gap := max(cell.values()) - min(cell.values())):
                continue
            given = sorted(cell.items(), key=lambda one: -one[1])
            shown = ScoreGap(
                item=item,
                criterion=place,
                gap=gap,
                at_stake=trimmed(Fraction(gap * criterion.weight, whole)),
                scores=tuple(GivenScore(voice=v, first=s, now=later.get(v)) for v, s in given),
            )
            found.append((gap * criterion.weight, shown))
    return tuple(gap for _, gap in sorted(found, key=lambda one: -one[0])[:MOST_GAPS])


def _learning(
    rows: Sequence[RankedOption], experiments: Sequence[Mapping[str, Any]]
) -> tuple[LearningForCost, ...]:
    """For each option, its experiment with the cheapest point in each currency.

    With none that has both figures, it is the one of which most is known.
    """
    every = [LearningForCost(**one) for one in experiments]
    prices = {
        one: Fraction(one.cost) / Fraction(one.points)
        for one in every
        if one.cost and Fraction(one.points or 0) and one.points
    }
    best: dict[tuple[int, str], LearningForCost] = {}
    for one in sorted(prices, key=lambda one: (one.currency, prices[one])):
        best.setdefault((one.item, one.currency), one)

    def priced(one: LearningForCost) -> LearningForCost:
        rivals = (prices[other] for other in best.values() if other.currency == one.currency)
        rank = 1 + sum(price < prices[one] for price in rivals)
        per_point = trimmed(prices[one], 0 if prices[one] >= 100 else 2)
        return one.model_copy(update={"per_point": per_point, "rank": rank})

    def unpriced(item: int) -> LearningForCost:
        own = (one for one in every if one.item == item)
        known = sorted(own, key=lambda one: (one.points is None, one.cost is None))
        return known[0] if known else LearningForCost(item=item)

    rest = (row.item for row in rows if all(item != row.item for item, _ in best))
    return (*map(priced, best.values()), *map(unpriced, rest))
