"""How people's ratings moved between two polls."""

from dataclasses import dataclass
from fractions import Fraction

from arena.methods.averages import median, trimmed
from arena.spec.fields.base import UNABLE
from arena.spec.fields.numbers import Scale
from arena.spec.rules import RULES, Answer, Figures, OwnPosition, Place, Rule, Tally

# With fewer, each could read the other's answer off the chart.
SMALLEST_GROUP = 3
LEFT, WIDTH = 20, 460


@dataclass(frozen=True)
class Chart:
    moves: list[tuple[int, int, int]]
    ticks: list[tuple[int, str]]
    height: int


class ShiftFigures(Figures):
    low: int
    high: int
    both: int
    only_one: int
    pairs: tuple[tuple[int, int], ...]

    @property
    def medians(self) -> list[str]:
        return [trimmed(median(poll) or Fraction()) for poll in zip(*self.pairs, strict=True)]

    @property
    def decision(self) -> str | None:
        return "The median went from {} to {}".format(*self.medians) if self.pairs else None

    @property
    def working(self) -> list[str]:
        answered = f"{self.both or 'Nobody'} answered both polls."
        if not self.both:
            return [answered]
        if not self.pairs:
            return [f"{answered} With fewer than {SMALLEST_GROUP}, a chart would expose them."]
        before, after = (max(poll) - min(poll) for poll in zip(*self.pairs, strict=True))
        verb = "narrowed" if after < before else "widened"
        spread = f"{verb} from {before} points to {after}"
        if after == before:
            spread = f"stayed at {before} points"
        sentences = [answered, f"{self.decision}, and the range {spread}."]
        if self.only_one:
            sentences.append(f"Left out: {self.only_one} who answered only one.")
        return sentences

    @property
    def hides_inputs(self) -> bool:
        return not self.pairs

    @property
    def chart(self) -> Chart:
        def x(value: int | Fraction) -> int:
            return round(LEFT + WIDTH * Fraction(value - self.low, self.high - self.low))

        rows = len(self.pairs)
        plot = min(15 * rows, 400)
        ticks = (self.low + Fraction(self.high - self.low, 4) * step for step in range(5))
        return Chart(
            moves=[
                (x(before), x(after), 10 + row * plot // rows)
                for row, (before, after) in enumerate(self.pairs)
            ],
            ticks=[(x(tick), trimmed(tick)) for tick in ticks],
            height=plot + 30,
        )


@RULES.add
class Shift(Rule):
    rule: str = "shift"
    before: Place
    after: Place

    figures = ShiftFigures
    reads = {"before": "scale", "after": "scale"}

    @property
    def explanation(self) -> str:
        return "Each person’s two answers are drawn, without names, if at least three gave both."

    def uncounted(self, tally: Tally) -> list[Answer]:
        """Whoever presides knows who answered only one poll, so that answer stays out of sight."""
        places = (self.before, self.after)
        if any(getattr(tally.fields[place], "unable", None) for place in places):
            return []
        before, after = ({answer.voice: answer for answer, _ in tally.given(p)} for p in places)
        return [(before | after)[voice] for voice in before.keys() ^ after.keys()]

    def position_of(self, own: Tally, figures: ShiftFigures) -> OwnPosition | None:
        given = [*own.values(self.before), *own.values(self.after)]
        if len(given) != 2 or UNABLE in given or not figures.pairs:
            return None
        moved = "stayed at {}" if given[0] == given[1] else "went from {} to {}"
        return OwnPosition(f"You {moved.format(*given)}. {figures.decision}.")

    def compute(self, tally: Tally) -> ShiftFigures:
        before, after = (
            {answer.voice: value for answer, value in tally.given(place) if value != UNABLE}
            for place in (self.before, self.after)
        )
        # Sorted by value, so that the order says nothing of who answered when.
        pairs = sorted((before[voice], after[voice]) for voice in before.keys() & after.keys())
        scale = tally.fields[self.before]
        assert isinstance(scale, Scale)
        return ShiftFigures(
            low=scale.min,
            high=scale.max,
            both=len(pairs),
            only_one=len(before.keys() ^ after.keys()),
            pairs=tuple(pairs) if len(pairs) >= SMALLEST_GROUP else (),
        )
