"""Requests to handles: finding them in an answer, and each group member's queue."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django.db.models import Q, QuerySet

from arena.base.text import lines, shorten
from arena.people.models import SENATE_HANDLE, Group, User
from arena.process.access import visible_arenas
from arena.process.access.scopes import bars_of
from arena.process.models import Request, Seat, Tombstone
from arena.spec import AUDIENCE, Phase

HANDLE = re.compile(r"(?<![\w@./-])@([a-z][a-z0-9-]*[a-z0-9])(?![\w@])", re.IGNORECASE)
MOST_REQUESTS = 5
MOST_CHARACTERS = 2000


@dataclass(frozen=True)
class QueuedRequest:
    key: str
    handle: str
    text: str
    claimed_by: str
    mine: bool
    # Empty if the member may not see the arena. The request is then all that they get.
    question: str
    address: str


def written_in(phase: Phase, values: Mapping[str, Any]) -> str:
    return "\n".join(f.writing(values.get(f.key)) for f in phase.fields if not f.only)


def calls_the_senate(written: str) -> bool:
    return any(match[1].lower() == SENATE_HANDLE for match in HANDLE.finditer(written))


def requests_in(phase: Phase, values: Mapping[str, Any]) -> list[tuple[Group, str]]:
    """Each line that names a group, from the handle on. Confidential fields ask nobody."""
    written = written_in(phase, values)
    named = [
        (m[1].lower(), line[m.start() :]) for line in lines(written) for m in HANDLE.finditer(line)
    ]
    if not named:
        return []
    groups = Group.objects.in_bulk({handle for handle, _ in named[:500]}, field_name="handle")
    found = ((groups[h], shorten(line, MOST_CHARACTERS)) for h, line in named if h in groups)
    return list(dict.fromkeys(found))[:MOST_REQUESTS]


def open_requests(person: User) -> QuerySet[Request]:
    """A member who has a seat in the arena is left out, since the turn may be sealed from them."""
    theirs = Q(holder=person.principal) | Q(holder__owner=person.principal)
    seated = Seat.objects.filter(theirs).exclude(role=AUDIENCE).values("arena")
    return (
        Request.objects.filter(group__members=person, answer=None, arena__archived_at=None)
        .filter(contribution__replacement=None)
        .exclude(
            contribution__in=Tombstone.objects.filter(lifted_at=None, comment=None).values(
                "contribution"
            )
        )
        .exclude(arena__in=seated)
        .exclude(arena__in=bars_of(person).values("arena"))
        .select_related("arena", "group", "claimed_by")
    )


def queue(person: User) -> list[QueuedRequest]:
    requests = list(open_requests(person))
    arenas = visible_arenas(person).filter(pk__in={request.arena_id for request in requests})
    visible = set(arenas.values_list("pk", flat=True))
    return [
        QueuedRequest(
            key=request.key,
            handle=str(request.group),
            text=request.text,
            claimed_by=str(request.claimed_by or ""),
            mine=request.claimed_by in (None, person),
            question=request.arena.question if request.arena_id in visible else "",
            address=request.arena.get_absolute_url() if request.arena_id in visible else "",
        )
        for request in requests
    ]
