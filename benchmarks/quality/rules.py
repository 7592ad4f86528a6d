"""What the assessors of a debate found, together."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

from arena.base.strict import Strict
from arena.base.text import count
from arena.engine import Figures, Place, Rule, Tally, spec
from arena.methods.averages import mean, median, trimmed

FEWEST_ASSESSORS = 2
# A mean move of this share of the scale counts in full.
FULL_SHIFT = Fraction(1, 4)


class MarkedTurn(Strict):
    item: int
    title: str
    assessors: int
    # Each label that anyone marked, with how many did.
    strengths: tuple[tuple[str, int], ...]
    failings: tuple[tuple[str, int], ...]
    # How many strengths there are to mark.
    possible: int
    # Why most would have moderated it away, if they would.
    objection: str = ""

    @property
    def score(self) -> Fraction:
        """Each failure mode cancels one strength."""
        good, bad = (sum(n for _, n in marks) for marks in (self.strengths, self.failings))
        return Fraction(max(good - bad, 0), self.assessors * self.possible)

    @property
    def percent(self) -> str:
        return trimmed(100 * self.score, 0)

    def agreed(self, marks: Iterable[tuple[str, int]]) -> list[str]:
        return [label for label, many in marks if 2 * many > self.assessors]


class LabelledRound(Strict):
    title: str
    # Empty where the assessors are evenly split.
    label: str
    votes: tuple[tuple[str, int], ...]


class QualityFigures(Figures):
    assessors: int
    turns: tuple[MarkedTurn, ...] = ()
    rounds: tuple[LabelledRound, ...] = ()
    # The mean distance that a conviction moved, as a share of the scale, where it is published.
    moved: str | None = None
    # The median share of that, in percent, which is due to evidence.
    by_evidence: str | None = None

    @property
    def is_rated(self) -> bool:
        return bool(self.turns)

    @property
    def argument(self) -> Fraction | None:
        return mean(turn.score for turn in self.turns)

    @property
    def shift(self) -> Fraction | None:
        if self.moved is None or self.by_evidence is None:
            return None
        return (
            min(Fraction(self.moved) / FULL_SHIFT, Fraction(1)) * Fraction(self.by_evidence) / 100
        )

    @property
    def shift_working(self) -> str:
        if self.moved is None:
            return "Too few answered both polls for the moves to be published."
        moved = (
            f"Convictions moved by {trimmed(100 * Fraction(self.moved), 1)}% of the scale on "
            f"average, where {100 * FULL_SHIFT}% counts in full."
        )
        if self.by_evidence is None:
            return f"{moved} No assessor could say why."
        return (
            f"{moved} The assessors put {trimmed(Fraction(self.by_evidence))}% of that down to "
            "evidence."
        )

    @property
    def decision(self) -> str | None:
        return f"Assessed by {self.assessors}" if self.is_rated else None

    @property
    def working(self) -> list[str]:
        if not self.is_rated:
            return [f"It has {count(self.assessors, 'assessment')}, and takes {FEWEST_ASSESSORS}."]
        return [
            *(f"{turn.title}: {turn.percent} of 100." for turn in self.turns),
            *(
                f"{one.title}: {one.label.lower() or 'the assessors are split'}."
                for one in self.rounds
            ),
            self.shift_working,
        ]


@spec.RULES.add
class DebateQuality(Rule):
    rule: str = "debate_quality"
    strengths: Place
    failings: Place
    # A choice whose first option lets a turn stand.
    moderation: Place
    cruxes: Place
    evidence: Place

    figures = QualityFigures
    reads = {
        "strengths": "turn_marks",
        "failings": "marks",
        "moderation": "choice",
        "cruxes": "choice",
        "evidence": "scale",
    }
    over = ("each_item",)
    shown_with = "quality/marks.html"
    in_words = (
        "A turn scores the share of the strengths that are marked, and each failure mode "
        "cancels one. It takes more than half of the assessors to find that a turn should not "
        f"stand, or to label a round. It takes {FEWEST_ASSESSORS} assessments."
    )

    def compute(self, tally: Tally) -> QualityFigures:
        said: dict[str, dict[int, list[Any]]] = {
            place: defaultdict(list) for place in self.inputs()
        }
        for place, by_item in said.items():
            for answer, value in tally.given(place):
                by_item[answer.item or 0].append(value)
        assessors = len({answer.voice for answer in tally.answers})
        marked = sorted(
            n for n, all in said[self.strengths].items() if len(all) >= FEWEST_ASSESSORS
        )
        if not marked:
            return QualityFigures(assessors=assessors)
        shares = [v for given in said[self.evidence].values() for v in given if v != spec.UNABLE]
        middle = median(shares)
        return QualityFigures(
            assessors=assessors,
            turns=tuple(self._turn(tally, item, said) for item in marked),
            rounds=tuple(
                _round(tally.items[item], _counted(tally, self.cruxes, given))
                for item, given in sorted(said[self.cruxes].items())
            ),
            moved=tally.rule_inputs.measured.get("moved"),
            by_evidence=None if middle is None else str(middle),
        )

    def _turn(
        self, tally: Tally, item: int, said: Mapping[str, Mapping[int, list[Any]]]
    ) -> MarkedTurn:
        def marks(place: str) -> tuple[tuple[str, int], ...]:
            return _counted(tally, place, (k for one in said[place][item] for k in one))

        findings, options = said[self.moderation][item], tally.options(self.moderation)
        against = [key for key in findings if key != next(iter(options))]
        commonest, _ = max(tally.counts(self.moderation, against), key=lambda pair: pair[1])
        return MarkedTurn(
            item=item,
            title=tally.items[item],
            assessors=len(said[self.strengths][item]),
            strengths=marks(self.strengths),
            failings=marks(self.failings),
            possible=len(tally.options(self.strengths)),
            objection=commonest if 2 * len(against) > len(findings) else "",
        )


class MarkedRemark(Strict):
    item: int
    title: str
    # Each option that anyone chose, with how many did.
    votes: tuple[tuple[str, int], ...]
    # From 0 to 1: the mean of the options' places, from the first to the last.
    sway: str
    objection: str = ""

    @property
    def in_words(self) -> str:
        return ", ".join(f"{many} said “{label.lower()}”" for label, many in self.votes)


class RemarkFigures(QualityFigures):
    singly: tuple[MarkedRemark, ...] = ()

    @property
    def working(self) -> list[str]:
        return [*super().working, *(f"{one.title}: {one.in_words}." for one in self.singly)]


@spec.RULES.add
class RemarkQuality(DebateQuality):
    """It also marks points, replies and comments, one by one."""

    version: int = 2
    sway: Place
    objection: Place

    figures = RemarkFigures
    reads = DebateQuality.reads | {"sway": "sway", "objection": "choice"}
    in_words = f"{DebateQuality.in_words} A point or comment gets the mean of what they say it did."

    def compute(self, tally: Tally) -> RemarkFigures:
        figures = super().compute(tally)
        given = Counter(answer.item or 0 for answer, _ in tally.given(self.sway))
        marked = sorted(item for item, many in given.items() if many >= FEWEST_ASSESSORS)
        remarks = tuple(self._remark(tally, item) for item in marked if figures.is_rated)
        return RemarkFigures(**dict(figures), singly=remarks)

    def _remark(self, tally: Tally, item: int) -> MarkedRemark:
        chosen, order = tally.values(self.sway, item), list(tally.options(self.sway))
        against = tally.values(self.objection, item)
        commonest, _ = max(tally.counts(self.objection, against), key=lambda pair: pair[1])
        return MarkedRemark(
            item=item,
            title=tally.items[item],
            votes=_counted(tally, self.sway, chosen),
            sway=str(mean(Fraction(order.index(key), len(order) - 1) for key in chosen)),
            objection=commonest if 2 * len(against) > len(chosen) else "",
        )


def _counted(tally: Tally, place: str, keys: Iterable[str]) -> tuple[tuple[str, int], ...]:
    return tuple((label, many) for label, many in tally.counts(place, keys) if many)


def _round(title: str, votes: tuple[tuple[str, int], ...]) -> LabelledRound:
    cast = sum(many for _, many in votes)
    label = next((label for label, many in votes if 2 * many > cast), "")
    return LabelledRound(title=title, label=label, votes=votes)
