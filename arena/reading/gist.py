"""An outcome in three lines: what was decided, why, and what happens next."""

from dataclasses import dataclass

from arena.base.text import sentence, shorten
from arena.process.access import Access
from arena.process.models import Outcome
from arena.process.queries.answers import visible_figures
from arena.spec.rules import Figures

MOST_CHARACTERS = 400


@dataclass(frozen=True)
class OutcomeGist:
    decided: str
    why: str
    next: str
    is_provisional: bool


def gist_of(access: Access, outcome: Outcome, *, with_working: bool = True) -> OutcomeGist:
    figures = _deciding(access, outcome) if with_working else None
    planned = (figures and figures.next_step) or access.terms.outcome_plan
    said = (figures.reasoning if figures else "", planned if outcome.stands else "")
    why, then = (sentence(shorten(words, MOST_CHARACTERS)) for words in said)
    return OutcomeGist(outcome.headline, why, then, outcome.state == Outcome.State.PROVISIONAL)


def latest_gist(access: Access) -> OutcomeGist | None:
    outcome = access.state.outcome
    return gist_of(access, outcome) if outcome and access.visibility.sees_outcome else None


def _deciding(access: Access, outcome: Outcome) -> Figures | None:
    first = next((one for one in access.state.results if one.outcome_id == outcome.pk), None)
    is_shown = first is not None and access.visibility.sees_result(first.key)
    return visible_figures(access, first) if first and is_shown else None
