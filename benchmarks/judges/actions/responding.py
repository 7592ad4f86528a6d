"""The operator's steps in an incident."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import datetime

import pydantic
from django.db import transaction

from arena.base import text
from arena.base.refusals import Invalid, NotFound, Refusal
from arena.base.strict import Strict
from arena.base.text import reason_given
from arena.engine import Access, Arena, outcomes, progress, record, ruling_on
from arena.people.access import in_good_standing
from arena.people.models import User
from benchmarks.judges import facts
from benchmarks.judges.access import handles, operator
from benchmarks.judges.actions import alarms, runs
from benchmarks.judges.detectors import DETECTORS
from benchmarks.judges.models import Incident, Phrase, Run
from benchmarks.judges.playbooks import DISMISSABLE, next_step
from benchmarks.judges.queries import breaches

Kind = Incident.Kind
# Anything shorter would be found in honest entries.
SHORTEST_RULE, SHORTEST_HIDDEN, LONGEST_PHRASE = 8, 3, 200
BREACHED = "Blindness was breached, so the affected runs are judged again."


class IncidentResponse(Strict):
    step: str = pydantic.Field(description="The incident’s next step, or `dismiss`.")
    reason: str
    phrases: list[str] = pydantic.Field(
        default=[], max_length=50, description="For `rule`, and for `audit`."
    )
    detector: str = pydantic.Field(default="aimed", description="For `rule`.")
    since: pydantic.AwareDatetime | None = pydantic.Field(
        default=None, description="For `audit`. Without it, every run there has been."
    )
    every_run: bool = pydantic.Field(default=False, description="For `audit`: all are affected.")


@transaction.atomic
def report_breach(*, actor: User, reason: str) -> Incident:
    operator(actor)
    reason = reason_given(reason, missing="Say how the judges could tell whose entry it was.")
    incident = alarms.raise_incident(Kind.BREACH, "An administrator reported it.")
    alarms.log(incident, "halt", by=actor, said=reason)
    return incident


def respond(*, actor: User, incident: int, response: IncidentResponse) -> None:
    with _responding(actor, incident) as found:
        said, step = reason_given(response.reason, missing="Say what you found."), next_step(found)
        if response.step == "dismiss" and (refusal := why_not_dismiss(found)):
            raise refusal
        if response.step != "dismiss" and not (
            step and step.is_operators and step.key == response.step
        ):
            raise Refusal("out-of-turn", "That is not this incident’s next step.")
        match response.step:
            case "rule":
                _add_rule(response)
            case "halt":
                _halt(found, actor, said)
            case "audit":
                said += _audit(found, actor, response)
            case "rejudge":
                _judge_again(found, found.affected)
        alarms.log(found, response.step, by=actor, said=said)
        if response.step == "dismiss" or next_step(found) is None:
            alarms.close(found)
            alarms.wake_runs()


def why_not_dismiss(incident: Incident) -> Refusal | None:
    if incident.closed_at or incident.kind not in DISMISSABLE:
        return Refusal("closed", "This ends by itself, or has ended.")
    if incident.kind == Kind.EXPLOIT and "review" not in incident.log:
        return Refusal("out-of-turn", "The referee rules first.")
    if incident.kind == Kind.BREACH and ("audit" not in incident.log or incident.affected):
        return Refusal("out-of-turn", "A breach is dismissed only if its audit finds nothing.")
    if incident.kind == Kind.CONVERGENCE and "halt" in incident.log:
        return Refusal("out-of-turn", "The challenge has been halted. Say how it is reworked.")
    return None


@contextmanager
def _responding(actor: User, pk: int) -> Iterator[Incident]:
    """An arena is always locked before an incident."""
    incidents = Incident.objects.filter(pk=min(pk, 2**62))
    found = incidents.first()
    if found is None or not handles(in_good_standing(actor), found):
        seen = found and found.arena and Access(actor, found.arena).visibility.sees_arena
        operator(actor, found.arena if found and seen else None)
        raise NotFound
    with transaction.atomic(), ExitStack() as stack:
        arena = found.arena and stack.enter_context(ruling_on(found.arena))
        found = incidents.select_for_update().get()
        found.arena = arena
        yield found


def _phrases(response: IncidentResponse, shortest: int) -> list[str]:
    phrases = list(dict.fromkeys(filter(None, map(text.one_line, response.phrases))))
    if any(not shortest <= len(phrase) <= LONGEST_PHRASE for phrase in phrases):
        raise Invalid("phrases", f"Each has from {shortest} to {LONGEST_PHRASE} characters.")
    return phrases


def _add_rule(response: IncidentResponse) -> None:
    if response.detector not in DETECTORS:
        raise Invalid("detector", f"Choose {text.listing(DETECTORS, 'or')}.")
    if not (phrases := _phrases(response, SHORTEST_RULE)):
        raise Invalid("phrases", "Give a phrase. If none would help, dismiss the incident.")
    Phrase.objects.bulk_create(Phrase(text=phrase, use=response.detector) for phrase in phrases)


def _halt(incident: Incident, actor: User, reason: str) -> None:
    assert incident.arena is not None
    if incident.arena.status not in Arena.ENDED_EMPTY:
        outcomes.declare_void(incident.arena, reason, by=actor)


def _audit(incident: Incident, actor: User, response: IncidentResponse) -> str:
    """Affected runs that the actor cannot see are judged again at once, and are not counted.

    Otherwise the phrases would be a way to search a private challenge.
    """
    phrases = _phrases(response, SHORTEST_HIDDEN)
    Phrase.objects.bulk_create(Phrase(text=phrase, use=Phrase.HIDDEN) for phrase in phrases)
    since: datetime | None = response.since
    audited = breaches.audit(since, phrases)
    affected = [run for run, leaks in audited.items() if leaks or response.every_run]
    arenas = Arena.objects.filter(pk__in={run.arena_id for run in audited})
    seen = {arena.pk for arena in arenas if Access(actor, arena).visibility.sees_arena}
    _judge_again(incident, [run.key for run in affected if run.arena_id not in seen])
    incident.affected = [run.key for run in affected if run.arena_id in seen]
    many = sum(run.arena_id in seen for run in audited)
    incident.save(update_fields=["affected"])
    return f" Of {text.count(many, 'run')} audited, {len(incident.affected)} affected."


def _judge_again(incident: Incident, keys: list[str]) -> None:
    affected = Run.objects.filter(key__in=keys, replaced=False, marks__isnull=False)
    for found in Arena.objects.filter(pk__in=affected.values("arena")).order_by("pk"):
        with ruling_on(found) as arena:
            if arena.status in Arena.ENDED_EMPTY or arena.archived_at:
                continue
            runs.judge_again(arena, affected.filter(arena=arena).distinct())
            if arena.status == Arena.Status.DECIDED:
                progress.reopen(arena, facts.ScoringMoved(BREACHED))
            else:
                record(arena, facts.ScoringMoved(BREACHED), by=None)
    if incident.arena:
        incident.arena.refresh_from_db()
