"""Where a question stands: who judged so, why, and how far others were from them."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from django.utils.safestring import SafeString

from arena.arguments.queries.findings import called, crux_report
from arena.base import point_marks
from arena.base.text import listing, shorten
from arena.catalogue.rules.assessment import AssessmentFigures
from arena.catalogue.rules.shift import ShiftFigures
from arena.catalogue.rules.synthesis_figures import SynthesisFigures
from arena.engine import Access, Contribution, Outcome
from arena.evidence.prose import render_cited
from arena.experiments.queries.origins import remarks_of
from arena.knowledge.models import Inquiry
from arena.knowledge.queries.finding_basis import judgement_of
from arena.reading.cards import CommentCard, ResultCard, contribution_card
from arena.reading.gist import without_sources
from arena.reading.history import history_of
from arena.reading.transcript import outcome_cards

# Of a judge's reasoning, in characters. It is cut at the end of a sentence.
MOST_REASONING = 330
# Two probabilities this many points apart disagree, whatever the verdicts.
APART = 20
LEFT, WIDTH = 14, 272


@dataclass(frozen=True)
class BeliefMark:
    """Where one side stood, in percent."""

    name: str
    colour: str
    belief: int

    @property
    def x(self) -> int:
        return across(self.belief)


@dataclass(frozen=True)
class Reasoning:
    judge: str
    address: str
    html: SafeString | str = ""
    # Its first sentence, as plain words.
    opening: str = ""
    is_cut: bool = False
    corrections: tuple[CommentCard, ...] = ()


@dataclass(frozen=True)
class Judgement:
    """One arena's assessment."""

    inquiry: Inquiry
    # Such as "debate".
    kind: str
    outcome: Outcome
    card: ResultCard
    figures: AssessmentFigures
    reasoning: Reasoning
    sides: tuple[BeliefMark, ...]
    # Who was polled at the end, and their lowest and highest answers.
    polled: tuple[str, int, int] | None
    pooled: SynthesisFigures | None
    uncertainties: list[str]
    suggestions: list[str]
    notice: str

    @property
    def address(self) -> str:
        return self.inquiry.arena.get_absolute_url()

    @property
    def is_provisional(self) -> bool:
        return self.inquiry.outcome_id is None

    @property
    def at(self) -> datetime:
        return self.inquiry.found_at or self.outcome.at

    @property
    def probability(self) -> float | None:
        return float(self.figures.probability) if self.figures.probability else None

    @property
    def leaning(self) -> str:
        """As a citation's stance. With no verdict, it goes by the probability's third."""
        as_found = Inquiry(
            probability=self.figures.probability or "", verdict=self.figures.verdict_key or ""
        )
        return (
            "mixed" if as_found.is_unresolved else "supports" if as_found.upholds else "contradicts"
        )

    @property
    def in_words(self) -> str:
        odds = f"{self.figures.probability}% likely" if self.figures.probability else ""
        return ", ".join(filter(None, [self.figures.verdict, odds])) or "Insufficient evidence"

    @property
    def range(self) -> str:
        sides = listing(f"{side.name} stood at {side.belief}%" for side in self.sides)
        parts = [f"{sides[:1].upper()}{sides[1:]}."] if sides else []
        if self.polled:
            who, low, high = self.polled
            parts.append(
                f"{who} ended between {low}% and {high}%."
                if low < high
                else f"{who} ended at {low}%."
            )
        return " ".join(parts)

    @property
    def x(self) -> int:
        return across(self.probability or 0)

    @property
    def band(self) -> tuple[int, int] | None:
        """Where the range is drawn: its left, and its width."""
        known = [*(side.belief for side in self.sides), *(self.polled[1:] if self.polled else ())]
        return (across(min(known)), across(max(known)) - across(min(known))) if known else None

    def disagrees_with(self, other: "Judgement") -> bool:
        if self.leaning != other.leaning:
            return True
        if self.probability is None or other.probability is None:
            return False
        return abs(self.probability - other.probability) >= APART


def across(percent: float) -> int:
    return round(LEFT + WIDTH * percent / 100)


def judgement_in(access: Access, inquiry: Inquiry) -> Judgement | None:
    """None unless it has an outcome that stands, with an assessment that the viewer may read."""
    outcome, key = access.state.outcome, f"outcome-{access.procedure.hypothesis}"
    cards = outcome_cards(access) if outcome and outcome.stands else []
    card = next((one for one in cards if one.id == key), None)
    if not (outcome and card and isinstance(card.figures, AssessmentFigures)):
        return None
    if card.figures.round is None or not (turn := judgement_of(access.arena)):
        return None
    figures = [one.figures for one in cards]
    uncertainties, suggestions = remarks_of(access)
    return Judgement(
        inquiry=inquiry,
        kind=access.procedure.words.arena,
        outcome=outcome,
        card=card,
        figures=card.figures,
        reasoning=_reasoning(access, turn),
        sides=tuple(_sides(access)),
        polled=next((_polled(one) for one in figures if isinstance(one, ShiftFigures)), None),
        pooled=next((one for one in figures if isinstance(one, SynthesisFigures)), None),
        uncertainties=uncertainties,
        suggestions=suggestions,
        notice=access.terms.notice,
    )


def _reasoning(access: Access, turn: Contribution) -> Reasoning:
    role, address = access.procedure.role(turn.role).label, access.arena.get_absolute_url()
    if not access.visibility.sees_content(turn):
        return Reasoning(f"the {role}", address)
    card, history = contribution_card(access, turn), history_of(access)
    judge = card.author if role in card.author else f"{card.author}, as {role}"
    prose = {f.label for f in access.visibility.fields_of(turn) if f.type in ("argument", "prose")}
    text = next((part.text for part in card.parts if part.label in prose), "")
    every = [" ".join(text[start:end].split()) for start, end in point_marks.sentences(text)]
    kept = every[:1]
    while len(kept) < len(every) and len(" ".join(every[: len(kept) + 1])) <= MOST_REASONING:
        kept = every[: len(kept) + 1]
    said = shorten(" ".join(kept), 2 * MOST_REASONING)
    flagged = history.source_cache.flagged_sources
    return Reasoning(
        judge,
        f"{address}#{card.id}",
        render_cited(said, history.citations.of(turn), flagged, inline=True),
        shorten(without_sources("".join(every[:1])), 240),
        is_cut=len(kept) < len(every),
        corrections=card.corrections,
    )


def _sides(access: Access) -> Iterator[BeliefMark]:
    report = crux_report(access)
    rated = (report.best or next(iter(report.ranked), None)) if report else None
    for rater in rated.figures.raters if rated else ():
        if rater.is_side:
            yield BeliefMark(called(rater), rater.colour, int(rater.belief))


def _polled(figures: ShiftFigures) -> tuple[str, int, int] | None:
    if not figures.pairs or (figures.low, figures.high) != (0, 100):
        return None
    after = [last for _, last in figures.pairs]
    who = "The audience" if getattr(figures, "left_out", 0) else f"The {len(after)} who were polled"
    return who, min(after), max(after)
