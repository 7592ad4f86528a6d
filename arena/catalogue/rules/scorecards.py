"""A panel's scorecards, decided by majority, by the median vote, or as a ranking."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from math import ceil
from typing import Any, Literal

import pydantic

from arena.base.strict import Key
from arena.base.text import count, listing
from arena.catalogue.rules.panel import shown
from arena.catalogue.rules.panel_figures import JudgedItem, JudgeScores, ScorecardFigures, summary
from arena.methods.agreement import interval_alpha, nominal_alpha
from arena.methods.averages import mean, rounded, trimmed, weighted_mean
from arena.methods.prizes import ranks
from arena.spec.fields.base import Field
from arena.spec.fields.choice import Choice
from arena.spec.fields.rubric import Scores
from arena.spec.rules import RULES, Answer, OwnPosition, Rule, Tally

FOR_A_SANCTION = Fraction(2, 3)
EXPLANATIONS = {
    "majority": "A majority carries each item, or two thirds for a sanction. A tie does not.",
    "median": "The median vote stands. Between two, it is the later of the options.",
    "ranking": "Items rank by the mean of the judges’ totals. A tie is shared.",
}


@dataclass(frozen=True)
class JudgeTotal:
    judge: str
    total: Fraction | None
    vote: str | None
    values: Mapping[str, Any]


Sheets = Mapping[int, list[JudgeTotal]]


@RULES.add
class Scorecards(Rule):
    """The fields are named by key, and every phase in `phases` must have them."""

    rule: str = "scorecards"
    # A judge's card from a later phase replaces theirs from an earlier one.
    phases: tuple[Key, ...] = pydantic.Field(min_length=1)
    decide: Literal["majority", "median", "ranking"] = "ranking"
    minimum: int = pydantic.Field(default=1, ge=1)
    rubric: Key
    vote: Key | None = None
    confidence: Key | None = None
    reasons: Key | None = None
    dissent: Key | None = None

    figures = ScorecardFigures
    over = ("arena", "each_item")

    @property
    def judged_in(self) -> tuple[str, ...]:
        return self.phases

    @property
    def explanation(self) -> str:
        needed = f"It takes {count(self.minimum, 'valid scorecard')}; with fewer, alternates sit."
        return f"{EXPLANATIONS[self.decide]} {needed} Failing that, there is no decision."

    def inputs(self) -> dict[str, str]:
        types = ["rubric", "choice", "scale", "prose", "prose"]
        keys = [self.rubric, self.vote, self.confidence, self.reasons, self.dissent]
        wanted = [(key, type) for key, type in zip(keys, types, strict=True) if key]
        return {f"{phase}.{key}": type for phase in self.phases for key, type in wanted}

    @property
    def fewest_judges(self) -> int:
        return self.minimum

    def faults(self, fields: Mapping[str, Field]) -> list[str]:
        if self.vote is None:
            return [] if self.decide == "ranking" else [f"deciding by {self.decide} needs a `vote`"]
        if len({tuple(self._options(fields, phase).items()) for phase in self.phases}) > 1:
            return [f"{self.vote} must have the same options in every phase"]
        return []

    def position_of(self, own: Tally, figures: ScorecardFigures) -> OwnPosition | None:
        voices = {answer.voice for answer in own.answers}
        cards = [(one, c) for one in figures.items for c in one.cards if c.judge in voices]
        if len(cards) > 1:
            decided = [card.vote == one.finding for one, card in cards if one.finding and card.vote]
            said = f"Your vote was the panel’s finding on {sum(decided)} of {len(decided)}."
            return OwnPosition(said) if decided else None
        parts = []
        for one, card in cards:
            if card.vote and one.finding:
                parts.append(f"You gave “{card.vote}”, and the panel “{one.finding}”.")
            if card.total and one.score:
                parts.append(f"Your total was {card.total} of 100, and the panel’s {one.score}.")
        return OwnPosition(" ".join(parts)) if parts else None

    def compute(self, tally: Tally) -> ScorecardFigures:
        sheets = self._sheets(tally)
        findings = self._findings(tally, sheets)
        judges = sorted({sheet.judge for group in sheets.values() for sheet in group})

        def without(judge: str) -> Sheets:
            return {n: [s for s in group if s.judge != judge] for n, group in sheets.items()}

        items = [self._judged(tally, n, group, findings[n]) for n, group in sheets.items()]
        found = [judged.finding or "No decision" for judged in items]
        # One undecided charge leaves the others standing. A ranking needs every item.
        decided = (any if self.by_vote else all)(judged.finding for judged in items)
        alpha = self._alpha(tally, sheets)
        return ScorecardFigures(
            items=tuple(items),
            summary=summary(found, [i.text for i in items], not self.by_vote) if decided else None,
            minimum=self.minimum,
            spread_limit=tally.spread_limit,
            judges=len(judges),
            pivotal=tuple(j for j in judges if self._findings(tally, without(j)) != findings),
            alpha=None if alpha is None else rounded(alpha, 2),
            any_first=next(iter(self._options(tally.fields).values()), "Rank 1") in found,
            alpha_of="votes" if self.decide == "majority" else "totals",
        )

    @property
    def by_vote(self) -> bool:
        return self.decide != "ranking"

    def without_answer(self, figures: ScorecardFigures, erased: Answer) -> ScorecardFigures:
        blanks: dict[str | None, dict[str, Any]] = {
            self.rubric: {"total": None},
            self.vote: {"vote": None, "outvoted": False},
            self.confidence: {"confidence": None},
        }
        gone = {k: v for key in erased.values for k, v in blanks.get(key, {}).items()}

        def kept(item: JudgedItem) -> JudgedItem:
            about = erased.phase in self.phases and item.item == (erased.item or 1)
            cards = (
                card.model_copy(update=gone) if about and card.judge == erased.voice else card
                for card in item.cards
            )
            return item.model_copy(update={"cards": tuple(cards)})

        return figures.model_copy(update={"items": tuple(map(kept, figures.items))})

    def _options(self, fields: Mapping[str, Field], phase: str = "") -> dict[str, str]:
        field = fields.get(f"{phase or self.phases[0]}.{self.vote}")
        return field.labels if isinstance(field, Choice) else {}

    def _sheets(self, tally: Tally) -> Sheets:
        cards = [a for a in tally.answers if a.phase in self.phases and a.round == tally.round]
        latest = {
            (answer.item or 1, answer.voice): answer.values
            for answer in sorted(cards, key=lambda answer: self.phases.index(answer.phase))
        }
        sheets: dict[int, list[JudgeTotal]] = {number: [] for number in tally.items}
        for item, judge in sorted(latest):
            values = latest[item, judge]
            scores = values.get(self.rubric)
            total = Scores.of(scores, tally.rubric).total if scores else None
            sheets[item].append(JudgeTotal(judge, total, values.get(self.vote or ""), values))
        return sheets

    def _votes(self, tally: Tally, group: list[JudgeTotal]) -> list[str]:
        """In the order of the options. A majority has two sides, and any other option abstains."""
        options = list(self._options(tally.fields))[: 2 if self.decide == "majority" else None]
        return sorted((s.vote for s in group if s.vote and s.vote in options), key=options.index)

    def _needed(self, tally: Tally, votes: int) -> int:
        return max(ceil(FOR_A_SANCTION * votes), 1) if tally.sanction else votes // 2 + 1

    def _findings(self, tally: Tally, sheets: Sheets) -> dict[int, str | None]:
        if self.by_vote:
            return {n: self._voted(tally, group) for n, group in sheets.items()}
        scores = {n: _score(tally, n, group) for n, group in sheets.items()}
        ranked = ranks({n: score for n, score in scores.items() if score is not None})
        return {n: f"Rank {ranked[n]}" if n in ranked else None for n in scores}

    def _voted(self, tally: Tally, group: list[JudgeTotal]) -> str | None:
        if not any(sheet.vote for sheet in group):
            return None
        options, votes = self._options(tally.fields), self._votes(tally, group)
        if self.decide == "median":
            return options[votes[len(votes) // 2]]
        carries, fails = list(options)[:2]
        return options[
            carries if votes.count(carries) >= self._needed(tally, len(votes)) else fails
        ]

    def _count(self, tally: Tally, votes: list[str]) -> str:
        options = self._options(tally.fields)
        cast = listing(f"{votes.count(v)} {options[v].lower()}" for v in dict.fromkeys(votes))
        if self.decide == "median":
            split = not len(votes) % 2 and votes[len(votes) // 2 - 1] != votes[len(votes) // 2]
            tie = " The middle two differ, so the later option stands." if split else ""
            return f"Votes: {cast}. The median stands.{tie}"
        carries, fails = list(options.values())[:2]
        rule = "two thirds, as a sanction is at stake" if tally.sanction else "a majority"
        tied = len(set(votes)) == 2 and votes.count(votes[0]) * 2 == len(votes)
        return (
            f"{cast}. “{carries}” needed {self._needed(tally, len(votes))} of {len(votes)}: {rule}."
            + (f" A tie is “{fails.lower()}”." if tied else "")
        )

    def _judged(
        self, tally: Tally, item: int, group: list[JudgeTotal], finding: str | None
    ) -> JudgedItem:
        votes, totals = self._votes(tally, group), _totals(group)
        # An abstention is a valid scorecard that is on neither side.
        valid = sum(bool(sheet.vote) for sheet in group) if self.by_vote else len(totals)
        counted = self._count(tally, votes) if votes and self.by_vote else ""
        if self.by_vote and valid > len(votes):
            counted = f"{counted} Left out: {valid - len(votes)} who abstained.".strip()
        if valid < self.minimum:
            finding, counted = None, f"{count(valid, 'valid scorecard')}; {self.minimum} needed."
        score, spread = _score(tally, item, group), max(totals) - min(totals) if totals else None
        return JudgedItem(
            item=item,
            text=tally.items[item],
            cards=tuple(self._card(tally, sheet, finding) for sheet in group),
            valid=valid,
            finding=finding,
            count=counted,
            score=shown(score),
            scoring=_scoring(tally, item, totals, score),
            spread=shown(spread),
            flagged=tally.spread_limit is not None and (spread or 0) > tally.spread_limit,
        )

    def _card(self, tally: Tally, sheet: JudgeTotal, finding: str | None) -> JudgeScores:
        vote = self._options(tally.fields).get(sheet.vote or "")
        confidence = sheet.values.get(self.confidence or "")
        if confidence is not None:
            confidence = tally.describe(f"{self.phases[0]}.{self.confidence}", confidence)
        took_a_side = self.decide == "majority" and bool(self._votes(tally, [sheet]))
        return JudgeScores(
            judge=sheet.judge,
            total=shown(sheet.total),
            vote=vote,
            confidence=confidence,
            reasons=sheet.values.get(self.reasons or "", ""),
            dissent=sheet.values.get(self.dissent or "", ""),
            outvoted=took_a_side and finding not in (None, vote),
        )

    def _alpha(self, tally: Tally, sheets: Sheets) -> Fraction | None:
        if len(sheets) < 2:
            return None
        if self.decide == "majority":
            return nominal_alpha(self._votes(tally, group) for group in sheets.values())
        return interval_alpha(_totals(group) for group in sheets.values())


def _totals(group: list[JudgeTotal]) -> list[Fraction]:
    return [sheet.total for sheet in group if sheet.total is not None]


def _score(tally: Tally, item: int, group: list[JudgeTotal]) -> Fraction | None:
    judges = mean(_totals(group))
    share = tally.audience_share(item)
    if judges is None or share is None:
        return judges
    weight = sum(dimension.weight for dimension in tally.rubric)
    return weighted_mean([(judges, weight), (share * 100, tally.signal_weight)]).mean


def _scoring(tally: Tally, item: int, totals: list[Fraction], score: Fraction | None) -> str:
    if score is None:
        return ""
    said = f"The mean of {listing(trimmed(total, 1) for total in totals)} is {shown(mean(totals))}."
    if (share := tally.audience_share(item)) is None:
        return said
    weight = sum(dimension.weight for dimension in tally.rubric)
    return (
        f"{said} At weight {weight}, with {shown(share * 100)}% of the audience in favour at "
        f"weight {tally.signal_weight}, that makes {shown(score)}."
    )
