"""What a Delphi panel's ratings and estimates come to, round by round."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from arena.base.strict import Strict
from arena.base.text import count, listing
from arena.catalogue.fields.quantities import in_words, with_unit
from arena.methods.averages import trimmed
from arena.spec.rules import Figures, OwnPosition

VERDICTS = {"in": "In", "out": "Out", "no_consensus": "No consensus", "": "Estimated"}
BAR, HEIGHT, WIDTH = 20, 36, 180


class RatingSpread(Strict):
    """How one group rated one item. `counts` are of 1 to 9."""

    group: str = ""
    counts: tuple[int, ...]
    median: str | None
    verdict: str
    working: str

    @property
    def label(self) -> str:
        return VERDICTS[self.verdict]

    @property
    def bars(self) -> str:
        tallest = max(*self.counts, 1)
        heights = ((n, -(-HEIGHT * many // tallest)) for n, many in enumerate(self.counts) if many)
        return "".join(f"M{BAR * n + 2} {HEIGHT}v-{tall}h{BAR - 4}v{tall}z" for n, tall in heights)

    @property
    def in_words(self) -> str:
        return ", ".join(f"{many} gave {n}" for n, many in enumerate(self.counts, 1) if many)


class EstimateSummary(Strict):
    unit: str
    # Everyone's best estimate, in order of size.
    bests: tuple[str, ...]
    mean: str
    median: str
    quartiles: tuple[str, str]
    # The medians of the lowest and of the highest.
    lowest: str
    highest: str

    @property
    def shown(self) -> str:
        return with_unit(self.median, self.unit)

    @property
    def working(self) -> str:
        return (
            f"{count(len(self.bests), 'best estimate')}: median {self.shown}, mean {self.mean}, "
            f"middle half {self.quartiles[0]} to {self.quartiles[1]}. The median lowest is "
            f"{self.lowest}, and the median highest {self.highest}."
        )

    @property
    def ends(self) -> tuple[str, str]:
        return ("0", "100") if self.unit == "%" else (self.bests[0], self.bests[-1])

    def place(self, value: str) -> int:
        low, high = map(float, self.ends)
        return round(
            5 + (WIDTH - 10) * ((float(value) - low) / (high - low) if high > low else 0.5)
        )

    @property
    def bars(self) -> str:
        places = [self.place(best) // 6 * 6 for best in self.bests]
        tallest = max(map(places.count, set(places)))
        heights = ((x, -(-HEIGHT * places.count(x) // tallest)) for x in dict.fromkeys(places))
        return "".join(f"M{x} {HEIGHT}v-{tall}h5v{tall}z" for x, tall in heights)


class ItemRatings(Strict):
    """One item in one round."""

    round: int
    text: str
    unable: int
    panel: RatingSpread | None = None
    groups: tuple[RatingSpread, ...] = ()
    estimate: EstimateSummary | None = None
    verdict: str = ""
    # The rule asks for every group, and not every group could be counted.
    untested: bool = False

    @property
    def label(self) -> str:
        return VERDICTS[self.verdict] if self.panel or self.estimate else "No answers"

    @property
    def lines(self) -> list[str]:
        """The whole panel, and then each group."""
        said = [part.working for part in (self.panel, self.estimate) if part]
        unable = [f"Left out: {self.unable} unable to say."] if self.unable else []
        untested = ["Too few answered in some group to test the rule."] * self.untested
        return [
            " ".join([*said, *unable, *untested]),
            *(f"{g.group}: {g.working}" for g in self.groups),
        ]

    @property
    def working(self) -> str:
        return " ".join(self.lines)


@dataclass(frozen=True)
class PreviousAnswer:
    """A panellist's last answer, and where it is marked on the chart."""

    words: str
    mark: int | None


class Statement(Strict):
    item: int
    section: str
    parent: int | None
    rounds: tuple[ItemRatings, ...]

    @property
    def last(self) -> ItemRatings:
        return self.rounds[-1]

    def marked(self, answer: Any) -> PreviousAnswer:
        if isinstance(answer, int):
            return PreviousAnswer(str(answer), BAR * answer - BAR // 2)
        if isinstance(answer, dict) and (estimate := self.last.estimate):
            words = in_words(answer)
            return PreviousAnswer(words, min(max(estimate.place(answer["best"]), 5), WIDTH - 5))
        return PreviousAnswer("", None)

    @property
    def working(self) -> str:
        return f"Round {self.last.round}: {self.last.label.lower()}. {self.last.working}"


class ResponseRate(Strict):
    round: int
    asked: int
    answered: int
    # Those who answered the round before, and not this one.
    lost: int

    @property
    def rate(self) -> str:
        return trimmed(Fraction(100 * self.answered, self.asked or 1), 1)

    @property
    def working(self) -> str:
        lost = f", and {self.lost} from the round before did not" if self.round > 1 else ""
        return (
            f"In round {self.round}, {self.answered} of {self.asked} answered ({self.rate}%){lost}."
        )


@dataclass(frozen=True)
class ConsensusSection:
    title: str
    statements: list[Statement]


class Consensus(Figures):
    criterion: str
    statements: tuple[Statement, ...]
    responses: tuple[ResponseRate, ...]

    item_rows = "statements"

    @property
    def decision(self) -> str | None:
        labels = [statement.last.label for statement in self.statements]
        found = [
            f"{label}: {labels.count(label)}" for label in VERDICTS.values() if label in labels
        ]
        return " · ".join(found) or None

    @property
    def reasoning(self) -> str:
        return " ".join([self.criterion, *(one.working for one in self.responses[-1:])])

    @property
    def settled(self) -> list[int]:
        return [s.item for s in self.statements if s.last.verdict in ("in", "out")]

    def position_of(self, answers: Mapping[int, Any]) -> OwnPosition | None:
        """`answers` are one panellist's, by item, from the round that stands for it."""
        marks = {s.item: s.marked(answers[s.item]) for s in self.statements if answers[s.item]}
        sides = {"in": range(7, 10), "out": range(1, 4)}
        settled = [s for s in self.statements if s.last.verdict in sides and s.item in marks]
        rated = [s for s in settled if isinstance(answers[s.item], int)]
        alike = sum(answers[s.item] in sides[s.last.verdict] for s in rated)
        said = f"You rated {len(rated)} that the panel settled, and were with it on {alike}."
        marked = "Your answers are ringed on the charts."
        return OwnPosition(f"{said} {marked}" if rated else marked, marks) if marks else None

    @property
    def sections(self) -> list[ConsensusSection]:
        titles = dict.fromkeys(statement.section for statement in self.statements)
        return [
            ConsensusSection(
                t or "Other" * any(titles), [s for s in self.statements if s.section == t]
            )
            for t in titles
        ]

    @property
    def methods(self) -> str:
        """A paragraph for a paper."""
        changes = {
            "reworded": sum(len({r.text for r in s.rounds}) > 1 for s in self.statements),
            "split from others": sum(s.parent is not None for s in self.statements),
            "added": sum(s.rounds[0].round > 1 and not s.parent for s in self.statements),
        }
        changed = listing(f"{many} {what}" for what, many in changes.items() if many)
        return " ".join(
            [
                f"The panel considered {count(len(self.statements), 'statement')} in "
                f"{count(len(self.responses), 'round')}, under pseudonyms"
                + (f", with {changed} between rounds." if changed else "."),
                "After each round, panellists saw the distribution beside their own last answer.",
                f"The rule was fixed beforehand. {self.criterion}",
                *(response.working for response in self.responses),
            ]
        )

    @property
    def working(self) -> list[str]:
        return [self.methods, *(f"{s.item}. {s.last.text} {s.working}" for s in self.statements)]
