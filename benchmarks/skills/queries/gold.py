"""Gold sets as any member may know them, and who has seen their tasks."""

from typing import Any

from django.db.models import Count, Max, Q, QuerySet

from arena.base.refusals import NotFound, Refusal
from arena.people.access import Viewer
from arena.people.models import User
from benchmarks.skills import access as policy
from benchmarks.skills.models import Exposure, GoldSet, Task


def sets(viewer: Viewer) -> QuerySet[GoldSet]:
    live = Q(tasks__state=Task.State.LIVE)
    return (
        policy.visible_gold_sets(viewer)
        .select_related("curator")
        .annotate(size=Count("tasks", live), hard=Count("tasks", live & Q(tasks__adversarial=True)))
        .order_by("-pk")
    )


def gold_set(viewer: Viewer, pk: int) -> GoldSet:
    if (found := sets(viewer).filter(pk=pk).first()) is None:
        raise NotFound
    return found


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
