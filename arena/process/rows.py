"""The rows of one arena that nearly every page reads."""

from collections.abc import Callable
from typing import Any, TypeVar

from django.db.models import Model, Q, QuerySet

from arena.base.prepared import prepared
from arena.process.models import Arena, Office, Snapshot, Turn

M = TypeVar("M", bound=Model)
UNREAD = ("salts", "digests")


def _of_an_arena(build: Callable[[Arena], QuerySet[M]]) -> Callable[[Arena], list[M]]:
    """As from its related manager, each row knows its arena without another query."""
    run = prepared(lambda pk: build(Arena(pk=pk)))

    def rows(arena: Arena) -> list[M]:
        found: list[Any] = run(arena.pk)
        for row in found:
            row.arena = arena
        return found

    return rows


arena = prepared(lambda pk: Arena.objects.filter(pk=pk))
seats = _of_an_arena(lambda of: of.seats.select_related("holder", "link", "group"))
conflicts = _of_an_arena(lambda of: of.conflicts.select_related("person"))
items = _of_an_arena(lambda of: of.items.select_related("contribution"))
stages = _of_an_arena(lambda of: of.stages.all())
results = _of_an_arena(lambda of: of.results.defer(*UNREAD))
outcomes = _of_an_arena(lambda of: of.outcomes.all())
holds = _of_an_arena(lambda of: of.holds.all())
snapshots = _of_an_arena(lambda of: of.snapshots.all())
requests = _of_an_arena(lambda of: of.requests.select_related("group"))
turns = prepared(lambda pk: Turn.objects.filter(stage__arena=pk))
snapshot_of = prepared(lambda stage: Snapshot.objects.filter(stage=stage).defer(*UNREAD))


@prepared
def turns_held(stage: int, holder: int) -> QuerySet[Turn]:
    return Turn.objects.filter(stage=stage, seat__holder=holder).select_related("seat")


@_of_an_arena
def comments(of: Arena) -> QuerySet[Any]:
    return of.comments.select_related("author", "about__stage").defer(*UNREAD)


@_of_an_arena
def contributions(of: Arena) -> QuerySet[Any]:
    """Sealed or not, unless replaced or struck."""
    kept = of.contributions.filter(replacement=None).exclude(turn__state=Turn.State.STRUCK)
    return kept.select_related("entered_by").defer(*UNREAD)


@prepared
def offices(arena: int) -> QuerySet[Office]:
    here = Office.objects.filter(Q(arena=None) | Q(arena=arena), ended_at=None)
    return here.filter(holder__is_active=True).select_related("holder")
