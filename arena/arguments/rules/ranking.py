"""Ranking cruxes by the disagreement that each would close. Figures are in points of 100."""

from collections import Counter
from enum import StrEnum
from fractions import Fraction
from statistics import median
from typing import Any

from arena.base.strict import Key, Strict
from arena.base.text import count
from arena.engine import Figures, Place, Procedure, Rule, Tally, spec
from arena.methods import cruxes
from arena.methods.averages import rounded, trimmed

ASKED = ("likely", "if_true", "if_false")
# With fewer, one of the audience could work out another's ratings from the medians.
SMALLEST_POOL = 3
# Sliders are not set more finely than this, so less is not reported as a finding.
LEAST_GAP, LEAST_CLOSED = 5, 2
# Whole percentages give no more decimals than this, so the figures are exact.
PLACES = 6


class CruxFinding(StrEnum):
    FOUND = "found"
    AGREED = "agreed"
    UNMOVED = "unmoved"
    NO_CLOSER = "no_closer"
    TOO_FEW = "too_few"


class RaterFigures(Strict):
    name: str
    colour: str
    # Whether theirs is one of the sides whose disagreement ranks the cruxes.
    is_side: bool
    likely: str
    if_true: str
    if_false: str

    @property
    def rating(self) -> cruxes.CruxRating:
        return cruxes.CruxRating(self.name, *(Fraction(getattr(self, a)) / 100 for a in ASKED))

    @property
    def belief(self) -> str:
        return rounded(100 * self.rating.belief, 0)


class RankedCrux(Strict):
    crux: str
    gap: str | None
    closes: str | None
    moves: tuple[tuple[str, str], ...]
    # The audience comes last, as the median of each of its three ratings.
    raters: tuple[RaterFigures, ...]

    @property
    def brings_closer(self) -> bool:
        return Fraction(self.closes or 0) >= LEAST_CLOSED and Fraction(self.gap or 0) >= LEAST_GAP

    @property
    def working(self) -> str:
        if self.gap is None or self.closes is None:
            return "Fewer than two sides rated it."
        gap, closes = rounded(Fraction(self.gap), 0), Fraction(self.closes)
        amount = rounded(abs(closes), 0)
        effect = f"close {amount} of them" if closes >= 0 else f"add {amount} to that"
        return f"The sides differ by {count(int(gap), 'point')}, and settling this should {effect}."


class CruxFigures(Figures):
    cruxes: tuple[RankedCrux, ...] = ()
    # The round in which they were rated.
    round: int = 1
    # How many of the audience rated them, pooled or not.
    audience: int = 0

    @property
    def state(self) -> CruxFinding:
        compared = [crux for crux in self.cruxes if crux.gap is not None]
        if not compared:
            return CruxFinding.TOO_FEW
        if self.best:
            return CruxFinding.FOUND
        if all(Fraction(crux.gap or 0) < LEAST_GAP for crux in compared):
            return CruxFinding.AGREED
        moves = (Fraction(amount) for crux in compared for _, amount in crux.moves)
        return CruxFinding.UNMOVED if max(moves) < LEAST_CLOSED else CruxFinding.NO_CLOSER

    @property
    def best(self) -> RankedCrux | None:
        return next((crux for crux in self.cruxes if crux.brings_closer), None)

    @property
    def decision(self) -> None:
        return None

    @property
    def summary(self) -> str:
        if self.best:
            return self.best.working
        return {
            CruxFinding.TOO_FEW: "Too few answered to find a crux. Two sides must rate them.",
            CruxFinding.AGREED: f"The sides are within {LEAST_GAP} points of each other, "
            "so there is no disagreement for a crux to close.",
            CruxFinding.UNMOVED: "The sides disagree, and nothing that was nominated would move "
            "either of them. Their crux has not been found.",
            CruxFinding.NO_CLOSER: "The sides disagree, and nothing that was nominated would "
            "bring them closer. Their crux has not been found.",
        }[self.state]

    @property
    def about_the_audience(self) -> str:
        if not 0 < self.audience < SMALLEST_POOL:
            return ""
        return f"The audience is not shown: with fewer than {SMALLEST_POOL}, it would be exposed."

    @property
    def working(self) -> list[str]:
        each = [f"{crux.crux}: {crux.working}" for crux in self.cruxes]
        said = [*([] if self.best else [self.summary]), *each, self.about_the_audience]
        return list(filter(None, said))


@spec.RULES.add
class CruxRanking(Rule):
    """It is given `raters`: by each seat holder’s voice, their `name`, `role` and so on."""

    rule: str = "cruxes"
    ratings: Place
    # The roles whose disagreement counts. Each of their seats is a side.
    sides: tuple[Key, ...]

    figures = CruxFigures
    reads = {"ratings": "crux_ratings"}
    decides = False
    # A named rating must not be matched with an anonymous answer by the same person.
    follows_voices = False
    is_drawn_apart = True
    shown_with = "rules/working.html"
    table_label = "The sides’ ratings of the cruxes"

    @property
    def explanation(self) -> str:
        return (
            "Cruxes are ranked by how much of the sides’ disagreement each is expected to close. "
            "Seat holders’ ratings are named. The audience’s are pooled, given three or more."
        )

    def uncounted(self, tally: Tally) -> list[spec.Answer]:
        named, phase = tally.rule_inputs.measured.get("raters", {}), self.ratings.split(".")[0]
        unnamed = [a for a in tally.answers if a.phase == phase and a.voice not in named]
        in_round = Counter(answer.round for answer in unnamed)
        return [answer for answer in unnamed if in_round[answer.round] < SMALLEST_POOL]

    def without_answer(self, figures: CruxFigures, erased: spec.Answer) -> CruxFigures:
        """The ranking stays. Figures do not say which rater an answer was, so it goes by value."""
        given = erased.values.get(self.ratings.split(".")[1], {})

        def kept(crux: RankedCrux) -> RankedCrux:
            theirs = [str(given.get(crux.crux, {}).get(asked)) for asked in ASKED]
            raters = tuple(r for r in crux.raters if [getattr(r, a) for a in ASKED] != theirs)
            return crux.model_copy(update={"raters": raters})

        return figures.model_copy(update={"cruxes": tuple(map(kept, figures.cruxes))})

    def long_table(self, tally: Tally, figures: CruxFigures) -> list[list[object]]:
        """As `crux tally cruxes` reads it."""
        rows: list[list[object]] = [
            [rater.name, rater.name, crux.crux, *(float(getattr(rater.rating, a)) for a in ASKED)]
            for crux in figures.cruxes
            for rater in crux.raters
            if rater.is_side
        ]
        return [["person", "side", "crux", "p_crux", "p_if_true", "p_if_false"], *rows]

    def faults_in(self, procedure: Procedure) -> list[str]:
        asked = (p.who for p in procedure.phases if p.key == self.ratings.split(".")[0])
        raters = {role for who in asked for role in who}
        sides = [role for role in procedure.roles if role.key in raters.intersection(self.sides)]
        found = []
        if len(sides) < len(set(self.sides)) or sum(role.seats.max for role in sides) < 2:
            found.append("`sides` names roles that rate the cruxes, with two seats or more in all")
        if any((rule.rule, rule.version) == ("shift", 1) for rule in procedure.results.values()):
            found.append("named ratings would unmask version 1 of the rule shift, so use version 2")
        return found

    def compute(self, tally: Tally) -> CruxFigures:
        """The last round in which two sides rated, so that silence undoes no finding."""
        rounds = sorted({answer.round for answer in tally.answers}, reverse=True)
        each = [self._in_round(tally, round) for round in rounds]
        compared = (figures for figures in each if figures.state != CruxFinding.TOO_FEW)
        return next(compared, each[0] if each else CruxFigures())

    def _in_round(self, tally: Tally, round: int) -> CruxFigures:
        known, key = tally.rule_inputs.measured.get("raters", {}), self.ratings.split(".")[1]
        given = [(a, a.values[key]) for a in tally.answers if a.round == round and key in a.values]
        seated = ((known[answer.voice], value) for answer, value in given if answer.voice in known)
        named = sorted(
            (one for one in seated if not one[0]["is_replaced"]), key=lambda one: one[0]["place"]
        )
        audience = [value for answer, value in given if answer.voice not in known]
        pooled = audience if len(audience) >= SMALLEST_POOL else []
        labels = {label for value in (*(value for _, value in named), *pooled) for label in value}
        raters = {
            label: self._raters(label, named, pooled)
            for label in sorted(labels, key=lambda label: (len(label), label))
        }
        sides = {n: [one.rating for one in each if one.is_side] for n, each in raters.items()}
        return CruxFigures(
            cruxes=tuple(
                RankedCrux(
                    crux=label,
                    gap=_points(value.gap),
                    closes=_points(value.closes),
                    moves=tuple((side, _points(by) or "") for side, by in value.moves.items()),
                    raters=raters[label],
                )
                for label, value in cruxes.ranked(sides).items()
            ),
            round=round,
            audience=len(audience),
        )

    def _raters(
        self, label: str, named: list[tuple[dict[str, Any], Any]], pooled: list[Any]
    ) -> tuple[RaterFigures, ...]:
        raters = [
            RaterFigures(
                name=who["name"],
                colour=who["colour"],
                is_side=who["role"] in self.sides,
                **{asked: str(value[label][asked]) for asked in ASKED},
            )
            for who, value in named
            if label in value
        ]
        if len(given := [value[label] for value in pooled if label in value]) >= SMALLEST_POOL:
            medians = {a: trimmed(median(Fraction(one[a]) for one in given)) for a in ASKED}
            raters.append(RaterFigures(name="Audience", colour="grey", is_side=False, **medians))
        return tuple(raters)


def _points(share: Fraction | None) -> str | None:
    return None if share is None else trimmed(100 * share, PLACES)
