"""Consensus on each statement of a Delphi panel, and the panel's estimates."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction
from typing import Any, Literal

from arena.base.settings import setting
from arena.base.strict import Key, Strict
from arena.catalogue.fields.quantities import PARTS
from arena.catalogue.rules.consensus_figures import (
    Consensus,
    EstimateSummary,
    ItemRatings,
    RatingSpread,
    ResponseRate,
    Statement,
)
from arena.methods import consensus
from arena.methods.averages import median, trimmed
from arena.spec.fields.base import Field
from arena.spec.fields.numbers import Scale
from arena.spec.rules import RULES, Answer, OwnPosition, Place, Rule, Tally
from arena.spec.rules.base import SMALLEST_GROUP

THIN, LOST, MERGED = "group_missing", "lost", "group_merged"
BANDS = {"in": consensus.HIGH, "out": consensus.LOW}
METHODS = {
    "shares": "Shares of the whole panel",
    "groups": "Shares within every group",
    "rand": "RAND/UCLA: the median, unless there is disagreement",
}
LONG = ["round", "asked", "item", "split_from", "section", "statement", "panellist", "group"]


class Criterion(Strict):
    method: Literal["shares", "groups", "rand"] = setting("shares", "Consensus rule", "", METHODS)
    agree: int = setting(70, "Percent that must agree", "At 7–9, or at 1–3.", ge=51, le=100)
    oppose: int = setting(15, "Percent against that blocks it", "At the other end.", ge=1, le=50)

    @property
    def in_words(self) -> str:
        if self.method == "rand":
            return (
                "A statement is in if its median is 6.5 or more, and out if it is under 3.5, "
                "unless the 30th–70th percentile range exceeds 2.35 + 1.5 × the distance of its "
                "midpoint from 5 (RAND/UCLA)."
            )
        within = (
            f" This must hold within every group, each with {SMALLEST_GROUP} or more answers."
        ) * (self.method == "groups")
        return (
            f"A statement is in if at least {self.agree}% rate it 7–9 and under {self.oppose}% "
            f"rate it 1–3, and out in the mirror case.{within}"
        )

    def spread(self, ratings: Sequence[int], group: str = "") -> RatingSpread:
        middle, test = median(ratings), consensus.rand(ratings) if self.method == "rand" else None
        verdict = test.verdict if test else consensus.by_shares(ratings, self.agree, self.oppose)
        high, low = (
            trimmed(consensus.share(ratings, band) * 100, 1)
            for band in (consensus.HIGH, consensus.LOW)
        )
        working = f"Of {len(ratings)}, {high}% gave 7–9 and {low}% gave 1–3."
        if test:
            working += (
                f" The percentile range is {trimmed(test.spread)}, "
                f"{'over' if test.disagree else 'within'} the {trimmed(test.allowed, 3)} allowed."
            )
        return RatingSpread(
            group=group,
            counts=tuple(map(ratings.count, consensus.POINTS)),
            median=None if middle is None else trimmed(middle),
            verdict=verdict,
            working=working if ratings else "Nobody rated it.",
        )

    def rated(
        self,
        round: int,
        text: str,
        given: Sequence[tuple[str, Any]],
        *,
        thin: bool = False,
        merged: Collection[str] = (),
    ) -> ItemRatings:
        """From each answer with its author's group: a rating, an estimate, or being unable.

        Groups that are `merged` may hide one that disagrees, whose own verdict would expose its
        few members. So they have agreed only if every one of them has.
        """
        ratings = [(group, value) for group, value in given if isinstance(value, int)]
        estimates = [value for _, value in given if isinstance(value, dict)]
        common: dict[str, Any] = {"round": round, "text": text}
        common["unable"] = len(given) - len(ratings) - len(estimates)
        if estimates:
            return ItemRatings(**common, estimate=_estimated(estimates))
        panel = self.spread([rating for _, rating in ratings])
        names = sorted({group for group, _ in given if group})
        groups = [self.spread([r for g, r in ratings if g == name], name) for name in names]
        verdicts = {g.verdict for g in (groups if self.method == "groups" else [panel])}
        band = BANDS.get(next(iter(verdicts))) if len(verdicts) == 1 else None
        in_doubt = band and any(group in merged and value not in band for group, value in given)
        untested = self.method == "groups" and bool(thin or not groups or in_doubt)
        verdict = verdicts.pop() if len(verdicts) == 1 and not untested else "no_consensus"
        return ItemRatings(
            **common, panel=panel, groups=tuple(groups), verdict=verdict, untested=untested
        )


def _estimated(estimates: Sequence[Mapping[str, str]]) -> EstimateSummary:
    def part(name: str, share: Fraction = Fraction(1, 2)) -> str:
        return trimmed(consensus.percentile(sorted(Fraction(e[name]) for e in estimates), share), 6)

    bests = sorted(Fraction(estimate["best"]) for estimate in estimates)
    return EstimateSummary(
        unit=estimates[0]["unit"],
        bests=tuple(trimmed(best, 6) for best in bests),
        mean=trimmed(sum(bests, Fraction()) / len(bests), 4 if abs(bests[-1]) >= 1 else 6),
        median=part("best"),
        quartiles=(part("best", Fraction(1, 4)), part("best", Fraction(3, 4))),
        lowest=part("lowest"),
        highest=part("highest"),
    )


def responses(
    voices: Mapping[int, set[str]], asked: Mapping[int, int], lost: Mapping[int, int]
) -> tuple[ResponseRate, ...]:
    """Where `asked` or `lost` lacks a round, it is worked out from the voices."""

    def response(round: int) -> ResponseRate:
        answered = voices.get(round, set())
        return ResponseRate(
            round=round,
            asked=asked.get(round, len(answered)),
            answered=len(answered),
            lost=lost.get(round, len(voices.get(round - 1, set()) - answered)),
        )

    return tuple(map(response, sorted({*voices, *asked})))


@RULES.add
class Delphi(Rule, Criterion):
    rule: str = "consensus"
    rating: Place
    estimate: Place | None = None
    section: Key | None = None

    figures = Consensus
    reads = {"rating": "scale", "estimate": "interval"}
    over = ("all_items",)
    wants = ("current_items", "groups")
    cumulative = True
    follows_voices = False
    table_label = "Every answer, as long-format CSV"
    item_template = "rules/consensus_item.html"

    @property
    def is_by_group(self) -> bool:
        return self.method == "groups"

    @property
    def explanation(self) -> str:
        return (
            f"{self.in_words} Whoever is unable to rate is left out. A group of fewer than "
            f"{SMALLEST_GROUP} is never reported on its own. Each statement’s last round stands."
        )

    def faults(self, fields: Mapping[str, Field]) -> list[str]:
        scale = fields.get(self.rating)
        usable = not isinstance(scale, Scale) or (scale.min, scale.max) == (1, 9)
        return [] if usable else [f"{self.rating} must run from 1 to 9"]

    def position_of(self, own: Tally, figures: Consensus) -> OwnPosition | None:
        given = {
            (a.item, a.round): value for place in self.inputs() for a, value in own.every(place)
        }
        return figures.position_of(
            {s.item: given.get((s.item, s.last.round)) for s in figures.statements}
        )

    def compute(self, tally: Tally) -> Consensus:
        given = defaultdict[int, dict[int, list[tuple[str, Any]]]](dict)
        voices = defaultdict[int, set[str]](set)
        for answer, group, value in self._given(tally):
            given[answer.item or 0].setdefault(answer.round, []).append((group, value))
            voices[answer.round].add(answer.voice)
        statements = (
            Statement(
                item=number,
                section=entry.details.get(self.section or "", ""),
                parent=entry.parent,
                rounds=tuple(
                    self.rated(
                        round,
                        entry.worded_in(round),
                        values,
                        thin=round in tally.rule_inputs.thin,
                        merged=tally.rule_inputs.merged.get(round, ()),
                    )
                    for round, values in sorted(given[number].items())
                ),
            )
            for number, entry in tally.current_items.items()
            if number in given
        )
        return Consensus(
            criterion=self.in_words,
            statements=tuple(statements),
            responses=responses(voices, tally.rule_inputs.asked, tally.rule_inputs.lost),
        )

    def long_table(self, tally: Tally, figures: Consensus) -> list[list[object]]:
        def row(answer: Answer, group: str, value: Any) -> list[object]:
            entry, round = tally.current_items[answer.item or 0], answer.round
            about = [entry.number, entry.parent, entry.details.get(self.section or "")]
            estimate = value if isinstance(value, dict) else {}
            return [
                *(round, tally.rule_inputs.asked.get(round), *about, entry.worded_in(round)),
                *(answer.voice, group, value if isinstance(value, int) else None),
                *map(estimate.get, (*PARTS, "unit")),
                "yes" if round in tally.rule_inputs.thin else "no",
                tally.rule_inputs.lost.get(round),
                "yes" if group in tally.rule_inputs.merged.get(round, ()) else "no",
            ]

        given = sorted(self._given(tally), key=lambda g: (g[0].round, g[0].item or 0, g[0].voice))
        return [
            [*LONG, "rating", *PARTS, "unit", THIN, LOST, MERGED],
            *(row(*one) for one in given),
        ]

    def _given(self, tally: Tally) -> list[tuple[Answer, str, Any]]:
        places = [place.split(".") for place in self.inputs()]
        return [
            (answer, tally.rule_inputs.groups.get(answer.round, {}).get(answer.voice, ""), value)
            for answer in tally.answers
            for phase, key in places
            if answer.phase == phase and answer.item in tally.current_items
            if (value := answer.values.get(key)) is not None
        ]
