"""Gold sets as any member may know them, and who has seen their tasks."""

from typing import Any

from django.db.models import Count, Max, Q, QuerySet

from arena.base.refusals import Refusal, or_not_found
from arena.engine import AUDIENCE, Arena
from arena.people.access import Viewer, kin
from arena.people.models import User
from benchmarks.skills import access as policy
from benchmarks.skills.models import Attempt, Exposure, GoldSet, Task


def sets(viewer: Viewer) -> QuerySet[GoldSet]:
    live = Q(tasks__state=Task.State.LIVE)
    return (
        policy.visible_gold_sets(viewer)
        .select_related("curator")
        .annotate(size=Count("tasks", live), hard=Count("tasks", live & Q(tasks__adversarial=True)))
        .order_by("-pk")
    )


def gold_set(viewer: Viewer, pk: int) -> GoldSet:
    return or_not_found(sets(viewer).filter(pk=pk).first())


def exposures(viewer: User, gold: GoldSet) -> QuerySet[Exposure, Any]:
    """For its curator. A line for each person, occasion and day."""
    if viewer != gold.curator:
        raise Refusal("not-yours", "Only its curator reads who has seen its tasks.")
    logged = Exposure.objects.filter(task__gold=gold)
    return (
        logged.values("person", "person__name", "occasion", "day", "with_answer")
        .annotate(tasks=Count("pk"), last=Max("at"))
        .order_by("-last", "person")
    )


def owed_origins(person: User) -> set[str]:
    """Of the tasks that they or their agents have yet to answer."""
    waiting = Attempt.objects.filter(kin("benchmark__runner", person), closed_at=None)
    live = waiting.exclude(benchmark__arena__status__in=Arena.OVER)
    return set(live.values_list("task__origin", flat=True))


def known_to(person: User) -> QuerySet[Task]:
    """The tasks whose answers they have been shown, curate, or can read as a juror."""
    shown = Exposure.objects.filter(person=person, with_answer=True).values("task")
    seats = person.seats.exclude(role=AUDIENCE).values("arena")
    judged = Attempt.objects.filter(benchmark__arena__in=seats).values("task")
    return Task.objects.filter(Q(pk__in=shown) | Q(pk__in=judged) | Q(gold__curator=person))
