"""The case for and against an outcome that is before the Senate, in its own judges' words."""

from collections.abc import Iterator
from dataclasses import dataclass

from arena.catalogue.rules.panel_figures import JudgedItem, ScorecardFigures
from arena.engine import Access, Figures, spec
from arena.people.access import Viewer
from arena.reading.transcript import outcome_cards
from governance import access as policy
from governance.models import Appeal, Proposal

# The kinds of proposal.
ON_AN_OUTCOME = ("outcome", "dispute")


@dataclass(frozen=True)
class CaseReason:
    who: str
    words: str
    # The item that it is about, with what was found of it.
    about: str = ""


@dataclass(frozen=True)
class OutcomeCase:
    reasons: list[CaseReason]
    dissents: list[CaseReason]
    appeals: list[Appeal]
    # The arithmetic, which stands in where no judge gave a reason.
    working: list[str]


def case_on(viewer: Viewer, proposal: Proposal) -> OutcomeCase | None:
    """None once it is decided, since the outcome may by then be another."""
    if proposal.state not in Proposal.PENDING or proposal.kind not in ON_AN_OUTCOME:
        return None
    assert proposal.about is not None
    access = Access(viewer, proposal.about)
    if not (access.visibility.sees_arena and access.visibility.sees_outcome):
        return None
    cards = outcome_cards(access)
    reasons, dissents = list[CaseReason](), list[CaseReason]()
    for card in cards:
        for side, said in ((reasons, _reasons), (dissents, _dissents)):
            side += [
                CaseReason(card.names.get(voice, ""), words, item)
                for voice, words, item in said(card.figures)
                if words
            ]
    appeals = policy.visible_appeals(viewer).filter(
        outcome=access.state.outcome, state__in=Appeal.PENDING
    )
    working = cards[0].figures.working if cards else []
    return OutcomeCase(reasons, dissents, list(appeals), working)


def _reasons(figures: Figures) -> Iterator[tuple[str, str, str]]:
    if isinstance(figures, ScorecardFigures):
        for item in figures.items:
            yield from ((card.judge, card.reasons, _found(item)) for card in item.rationale)
    elif isinstance(figures, spec.BallotFigures):
        yield from ((one.voice, one.reasons, "") for one in figures.roll_call if not one.outvoted)


def _dissents(figures: Figures) -> Iterator[tuple[str, str, str]]:
    if isinstance(figures, ScorecardFigures):
        for item in figures.items:
            yield from ((card.judge, card.objection, _found(item)) for card in item.dissents)
    else:
        yield from ((voice, words, "") for voice, words in figures.dissents)


def _found(item: JudgedItem) -> str:
    return ": ".join(filter(None, [item.finding, item.text]))
