"""Opens incidents, and keeps their logs."""

from collections.abc import Iterable
from typing import Any

from django.urls import reverse

from arena.base import clock
from arena.engine import Arena, Seat
from arena.notices.actions import notify
from arena.notices.models import Notice
from arena.people.models import User
from benchmarks.judges.access import handles, overseers, referee_roles
from benchmarks.judges.models import Incident, Run


def raise_incident(kind: str, summary: str, done: Iterable[str] = (), **about: Any) -> Incident:
    """`done` are the steps that Crux has just taken."""
    incident = Incident.objects.create(kind=kind, summary=summary, **about)
    log(incident, *done)
    label = incident.get_kind_display().lower()
    people = {
        *User.objects.filter(is_superuser=True),
        *(overseers(incident.arena) if incident.arena else []),
    }
    words = f"An incident has opened among the AI judges: {label}."
    path = incident.get_absolute_url()
    notify(
        (one for one in people if handles(one, incident)),
        None,
        Notice.Kind.OFFICE,
        words,
        path=path,
    )
    return incident


def log(incident: Incident, *steps: str, by: User | None = None, said: str = "") -> None:
    entry = {"at": clock.now().isoformat(), "by": by and by.name, "said": said}
    incident.log = dict.fromkeys(steps, entry) | incident.log
    incident.save(update_fields=["log"])


def close(incident: Incident, *steps: str, by: User | None = None, said: str = "") -> None:
    log(incident, *steps, by=by, said=said)
    incident.closed_at = clock.now()
    incident.save(update_fields=["closed_at"])


def alert(arena: Arena, words: str) -> None:
    notify(overseers(arena), None, Notice.Kind.OFFICE, words, path=reverse("judges"))


def call_referee(arena: Arena) -> None:
    seats = arena.seats.filter(role__in=referee_roles(arena.procedure), state=Seat.State.ACCEPTED)
    notify((seat.holder for seat in seats), arena, Notice.Kind.TURN, "An entry needs a ruling.")


def wake_runs() -> None:
    """Whatever kept them waiting may have passed."""
    waiting = Run.objects.filter(status__in=Run.WITH_THE_JUDGES, job="", due_at__gt=clock.now())
    free = waiting.select_for_update(skip_locked=True).values_list("pk", flat=True)
    Run.objects.filter(pk__in=list(free)).update(due_at=clock.now())
