"""An outcome in three lines: what was decided, why, and what happens next."""

from dataclasses import dataclass

from arena.base.markdown_plain import plain_words
from arena.base.point_marks import sentences
from arena.base.text import sentence, shorten
from arena.evidence.identifiers import mentions
from arena.process.access import Access
from arena.process.models import Outcome, Result
from arena.process.queries.answers import visible_figures
from arena.reading.history import history_of
from arena.reading.positions import own_position, winners
from arena.spec import Argument, unmarked

MOST_CHARACTERS, MOST_QUOTED = 400, 240


@dataclass(frozen=True)
class OutcomeGist:
    decided: str
    winner: str
    why: str
    next: str
    is_provisional: bool


def gist_of(access: Access, outcome: Outcome, *, with_working: bool = True) -> OutcomeGist:
    first = next((one for one in access.state.results if one.outcome_id == outcome.pk), None)
    figures = visible_figures(access, first) if first and with_working else None
    argued = _as_argued(access, first) if first and figures and figures.decision else ""
    planned = (figures and figures.next_step) or access.terms.outcome_plan
    said = (argued or (figures.reasoning if figures else ""), planned if outcome.stands else "")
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


def without_sources(prose: str) -> str:
    words = plain_words(prose)
    for mention in reversed(list(mentions(words))):
        words = words[: mention.start].rstrip() + words[mention.end :]
    return words.replace(" ()", "")


def _as_argued(access: Access, result: Result) -> str:
    """Where one person decides and argues for it: how they open, unless that is corrected."""
    rule, history = access.procedure.rule(result.key), history_of(access)
    given = history.counted_by(result) if rule.single_answer else []
    if (
        not given
        or history.is_corrected(given[-1])
        or not access.visibility.sees_content(given[-1])
    ):
        return ""
    values = access.visibility.values_of(*history.with_text(given[-1:]))
    fields = (one for one in access.visibility.fields_of(given[-1]) if isinstance(one, Argument))
    prose = next((unmarked(values[one.key]) for one in fields if values.get(one.key)), "")
    opening = ""
    for start, end in sentences(prose):
        longer = f"{opening} {without_sources(prose[start:end])}".strip()
        if opening and len(longer) > MOST_QUOTED:
            break
        opening = longer
    role = access.procedure.role(given[-1].role).label
    return f"The {role}: “{shorten(opening, MOST_QUOTED)}”" if opening else ""
