"""Works out what each socket on an arena should be told. This side talks to the database."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from time import monotonic

from django.contrib.auth.models import AnonymousUser
from django.contrib.sessions.models import Session
from django.utils import timezone

from arena.people.models import User
from arena.process.access import Access
from arena.process.access.extent import extent
from arena.process.models import Arena
from arena.reading.history import ArenaHistory
from arena.web.views.blocks import as_json, tags_of
from arena.web.views.shared_regions import SharedRegions

CHANGED = json.dumps({"changed": True})
# Daphne sends no message over a mebibyte, so a browser is told to fetch anything longer.
MOST_PUSHED_BYTES = 1_000_000


@dataclass(frozen=True)
class SocketLogin:
    """How a socket was signed in, so that we can tell when it no longer is."""

    person: int
    session: str
    password_hash: str


@dataclass(frozen=True)
class Listener:
    sign_in: SocketLogin | None
    cursor: str


@dataclass(frozen=True)
class SocketUpdate:
    cursor: str
    text: str | None


class SocketVerdict(Enum):
    SHUT_OUT = auto()
    OWN_VIEW = auto()


@dataclass(frozen=True)
class Pushed:
    """What the spectators were last sent."""

    cursor: str = ""
    tags: Mapping[str, list[str]] = field(default_factory=dict)


class Broadcast:
    """The spectators' view, rendered once however many of them there are."""

    def __init__(self, view: SharedRegions, before: Pushed) -> None:
        self.view, self.before = view, before
        self.texts: dict[bool, str] = {}

    @property
    def pushed(self) -> Pushed:
        return Pushed(self.view.cursor, tags_of(self.view.regions))

    def text_from(self, cursor: str) -> str:
        """Only what changed for those who are up to date, and everything for the others."""
        current = cursor == self.before.cursor
        if current not in self.texts:
            regions = as_json(self.view.regions, self.before.tags if current else None)
            update = {"cursor": self.view.cursor, "own": self.view.own_revision}
            text = json.dumps({**update, "regions": regions})
            self.texts[current] = text if len(text) <= MOST_PUSHED_BYTES else CHANGED
        return self.texts[current]


class ArenaReading:
    """One reading of an arena, from which any number of sockets are told."""

    def __init__(self, arena: int, sign_ins: set[SocketLogin | None]) -> None:
        self.history = history = ArenaHistory(Arena.objects.get(pk=arena))
        self.people = still_signed_in(set(filter(None, sign_ins)))
        self.seated = {seat.holder.principal for seat in history.seats if seat.holder}
        self.seated.update(seat.offered_to_id for seat in history.seats if seat.offered_to_id)
        self.seated.add(history.arena.proposer.principal)
        self.seated.update(case.person.principal for case in history.conflicts if case.person)
        self.seated.update(step["by"] for case in history.conflicts for step in case.trail)
        self.seated.update(office.holder_id for office in history.offices)

    def access(self, sign_in: SocketLogin | None) -> Access:
        person = self.people.get(sign_in) if sign_in else None
        return Access(person or AnonymousUser(), self.history.arena, self.history)

    def has_own_view(self, access: Access) -> bool:
        person = access.member.account
        return (
            person is not None
            and person.principal in self.seated
            and not access.visibility.is_spectator
        )

    def extents(
        self, sign_ins: Iterable[SocketLogin | None]
    ) -> dict[SocketLogin | None, str | None]:
        """None for whoever is shut out."""

        def of(access: Access) -> str | None:
            if not access.visibility.sees_arena:
                return None
            known = (
                access.member.account is not None and access.member.account.principal in self.seated
            )
            return extent(access) if known else ""

        return {sign_in: of(self.access(sign_in)) for sign_in in sign_ins}

    def for_all(
        self, listeners: Iterable[Listener], before: Pushed
    ) -> tuple[dict[Listener, SocketUpdate | SocketVerdict], Pushed]:
        shared = Broadcast(SharedRegions(self.access(None)), before)

        def update(listener: Listener) -> SocketUpdate | SocketVerdict:
            access = self.access(listener.sign_in)
            if not access.visibility.sees_arena:
                return SocketVerdict.SHUT_OUT
            if self.has_own_view(access):
                return SocketVerdict.OWN_VIEW
            current = listener.cursor == shared.view.cursor
            return SocketUpdate(
                shared.view.cursor, None if current else shared.text_from(listener.cursor)
            )

        return {listener: update(listener) for listener in listeners}, shared.pushed

    def for_each(
        self, listeners: Iterable[Listener], seconds: float
    ) -> dict[Listener, SocketUpdate]:
        """Those with views of their own, in order: the first, and any that there is time for."""
        told, until = {}, monotonic() + seconds
        for listener in listeners:
            access = self.access(listener.sign_in)
            # One who has just been shut out hears nothing, and the next round closes their socket.
            cursor = (
                SharedRegions(access).cursor if access.visibility.sees_arena else listener.cursor
            )
            told[listener] = SocketUpdate(cursor, None if cursor == listener.cursor else CHANGED)
            if monotonic() >= until:
                break
        return told


def sequences(arenas: list[int]) -> dict[int, int]:
    return dict(Arena.objects.filter(pk__in=arenas).values_list("pk", "sequence"))


def still_signed_in(sign_ins: set[SocketLogin]) -> dict[SocketLogin, User]:
    people = User.objects.filter(is_active=True).in_bulk({sign_in.person for sign_in in sign_ins})
    live = Session.objects.filter(expire_date__gt=timezone.now()).values_list("pk", flat=True)
    sessions = set(live.filter(pk__in={sign_in.session for sign_in in sign_ins}))
    return {
        sign_in: people[sign_in.person]
        for sign_in in sign_ins
        if sign_in.session in sessions
        and sign_in.person in people
        and people[sign_in.person].password == sign_in.password_hash
    }
