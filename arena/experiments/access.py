"""Who may see an experiment, change it, and commit themselves on it."""

from django.db.models import Q, QuerySet

from arena.base.refusals import Refusal
from arena.engine import Arena
from arena.experiments.models import WITH_ITS_ARENA, Commitment, Experiment
from arena.knowledge.access import audiences_for, open_to, shared_with, why_not_change
from arena.people.access import Viewer, labs_of, why_suspended
from arena.people.models import User

State = Experiment.State


def visible_experiments(viewer: Viewer) -> QuerySet[Experiment]:
    with_arena = Q(audience=WITH_ITS_ARENA, withheld="", arena__in=open_to(viewer))
    return Experiment.objects.filter(shared_with(viewer) | with_arena)


def sees(experiment: int, person: User) -> bool:
    return visible_experiments(person).filter(pk=experiment).exists()


def visible_commitments(viewer: Viewer) -> QuerySet[Commitment]:
    """Of experiments that the viewer sees. Each keeps the audience for which it was made."""
    seen = Q(audience="public") | Q(audience=WITH_ITS_ARENA, experiment__arena__in=open_to(viewer))
    if isinstance(viewer, User) and viewer.is_active and not viewer.guest_of:
        seen |= Q(audience="members") | Q(lab__in=labs_of(viewer)) | Q(person=viewer)
    return Commitment.objects.filter(seen)


def audiences(person: User, source: Arena | None) -> dict[str, str]:
    offered = audiences_for(person)
    if source and source.audience == Arena.Audience.INVITED:
        return {WITH_ITS_ARENA: f"Whoever can see that {source.procedure.words.arena}", **offered}
    return offered


def why_not_manage(person: User, experiment: Experiment) -> Refusal | None:
    return why_not_change(person, experiment, experiment.owner)


def why_not_start(person: User, experiment: Experiment) -> Refusal | None:
    if experiment.state != State.PLANNED:
        return why_not_manage(person, experiment) or _already(experiment)
    return why_not_manage(person, experiment)


def why_not_drop(person: User, experiment: Experiment) -> Refusal | None:
    return why_not_manage(person, experiment) or (
        None if experiment.is_open else _already(experiment)
    )


def why_not_report(person: User, experiment: Experiment) -> Refusal | None:
    dropped = _already(experiment) if experiment.state == State.DROPPED else None
    return why_not_manage(person, experiment) or dropped


def why_not_commit(person: User, experiment: Experiment) -> Refusal | None:
    if experiment.state != State.PLANNED:
        message = f"Commitments are made before it runs, and it is {experiment.state}."
        return Refusal("closed", message)
    if person.is_agent:
        return Refusal("agent", "A commitment is a person’s.")
    return why_suspended(person)


def _already(experiment: Experiment) -> Refusal:
    return Refusal("closed", f"It is already {experiment.state}.")
