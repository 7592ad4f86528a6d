"""An outcome in three lines: what was decided, why, and what happens next."""

from dataclasses import dataclass

from arena.base.text import sentence, shorten
from arena.process.access import Access
from arena.process.models import Outcome
from arena.process.queries.answers import visible_figures
from arena.reading.positions import own_position, winners
from arena.spec.rules import Figures

MOST_CHARACTERS = 400


@dataclass(frozen=True)
class OutcomeGist:
    decided: str
    winner: str
    why: str
    next: str
    is_provisional: bool


def gist_of(access: Access, outcome: Outcome, *, with_working: bool = True) -> OutcomeGist:
    figures = _deciding(access, outcome) if with_working else None
    planned = (figures and figures.next_step) or access.terms.outcome_plan
    said = (figures.reasoning if figures else "", planned if outcome.stands else "")
    why, then = (sentence(shorten(words, MOST_CHARACTERS)) for words in said)
    is_as_counted = figures and outcome.stands and figures.decision == outcome.decision
    winner = winners(access, figures) if figures and is_as_counted else ""
    return OutcomeGist(
        outcome.headline, winner, why, then, outcome.state == Outcome.State.PROVISIONAL
    )


def latest_gist(access: Access) -> OutcomeGist | None:
    outcome = access.state.outcome
    return gist_of(access, outcome) if outcome and access.visibility.sees_outcome else None


def own_part(access: Access) -> str:
    """Where the viewer's answers stand, in the first of the outcome's results that says."""
    outcome = access.state.outcome
    if not (outcome and access.person and access.member.own_seats):
        return ""
    for result in (one for one in access.state.results if one.outcome_id == outcome.pk):
        figures = visible_figures(access, result)
        if position := figures and own_position(access, result, figures):
            return position.summary
    return ""


def _deciding(access: Access, outcome: Outcome) -> Figures | None:
    first = next((one for one in access.state.results if one.outcome_id == outcome.pk), None)
    return visible_figures(access, first) if first else None
