"""Works out what each socket on an arena should be told. This side talks to the database."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from time import monotonic
from typing import NamedTuple

from django.contrib.auth.models import AnonymousUser
from django.contrib.sessions.models import Session
from django.utils import timezone

from arena.base import plain_sql
from arena.people.models import User
from arena.process import facts
from arena.process.access import Access
from arena.process.access.extent import extent
from arena.reading.history import ArenaHistory, find_arena
from arena.spec import Reveal
from arena.web.views.blocks import as_json, tags_of
from arena.web.views.shared_regions import SharedRegions

CHANGED = json.dumps({"changed": True})
# Daphne sends no message over a mebibyte, so a browser is told to fetch anything longer.
MOST_PUSHED_BYTES = 1_000_000


class SocketLogin(NamedTuple):
    """How a socket was signed in, so that we can tell when it no longer is."""

    person: int
    session: str
    password_hash: str


class Listener(NamedTuple):
    sign_in: SocketLogin | None
    cursor: str


@dataclass(frozen=True)
class SocketUpdate:
    cursor: str
    text: str | None
    # For a view of its own: what the socket has once it is sent this.
    pushed: "Pushed | None" = None


class SocketVerdict(Enum):
    SHUT_OUT = auto()
    OWN_VIEW = auto()


@dataclass(frozen=True)
class Pushed:
    """What the spectators, or one socket with a view of its own, were last sent."""

    cursor: str = ""
    tags: Mapping[str, list[str]] = field(default_factory=dict)
    # The arena's, which no client is told.
    sequence: int = 0


class Broadcast:
    """One view, rendered once however many have it."""

    def __init__(self, view: SharedRegions, before: Pushed) -> None:
        self.view, self.before = view, before
        self.texts: dict[bool, str] = {}

    @property
    def pushed(self) -> Pushed:
        return Pushed(self.view.cursor, tags_of(self.view.regions), self.view.access.arena.sequence)

    def text_from(self, cursor: str, **more: bool) -> str:
        """Only what changed for those who are up to date, and everything for the others."""
        current = cursor == self.before.cursor
        if current not in self.texts:
            regions = as_json(self.view.regions, self.before.tags if current else None)
            update = {"cursor": self.view.cursor, "own": self.view.own_revision}
            text = json.dumps({**update, **more, "regions": regions})
            self.texts[current] = text if len(text) <= MOST_PUSHED_BYTES else CHANGED
        return self.texts[current]


class ArenaReading:
    """One reading of an arena, from which any number of sockets are told."""

    def __init__(self, arena: int, sign_ins: set[SocketLogin | None]) -> None:
        found = find_arena(arena)
        assert found is not None
        self.history = history = ArenaHistory(found)
        self.seated = {seat.holder.principal for seat in history.seats if seat.holder}
        self.seated.update(seat.offered_to_id for seat in history.seats if seat.offered_to_id)
        history.read_people([found.proposer_id])
        self.seated.add(history.people_read[found.proposer_id].principal)
        self.seated.update(case.person.principal for case in history.conflicts if case.person)
        self.seated.update(step["by"] for case in history.conflicts for step in case.trail)
        self.seated.update(office.holder_id for office in history.offices)
        self._kinds_since: dict[int, set[str]] = {}
        self._accesses: dict[User | None, Access] = {}
        asking = set(filter(None, sign_ins))
        if self.access(None).visibility.sees_arena:
            # Whoever has no part here is told what anyone is, whether or not they are signed in.
            with_a_part = self.seated | history.people_read.keys()
            asking = {sign_in for sign_in in asking if sign_in.person in with_a_part}
        self.people = still_signed_in(asking)

    def access(self, sign_in: SocketLogin | None) -> Access:
        """That of anyone with a part here is kept, since it is asked several things."""
        person = self.people.get(sign_in) if sign_in else None
        access = self._accesses.get(person) or Access(
            person or AnonymousUser(), self.history.arena, self.history
        )
        if person is None or person.principal in self.seated:
            self._accesses[person] = access
        return access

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
        self, listeners: Mapping[Listener, Pushed], seconds: float
    ) -> dict[Listener, SocketUpdate]:
        """Those with views of their own, in order: the first, and any that there is time for."""
        told, until = {}, monotonic() + seconds
        for listener, before in listeners.items():
            told[listener] = self._own_update(listener, before)
            if monotonic() >= until:
                break
        return told

    def _own_update(self, listener: Listener, before: Pushed) -> SocketUpdate:
        """One whose blocks are not known is told to fetch those that it lacks."""
        access = self.access(listener.sign_in)
        if not access.visibility.sees_arena:  # The next round closes their socket.
            return SocketUpdate(listener.cursor, None)
        own = Broadcast(SharedRegions(access), before)
        if own.view.cursor == listener.cursor:
            return SocketUpdate(listener.cursor, None, own.pushed)
        if before.cursor != listener.cursor:
            return SocketUpdate(own.view.cursor, CHANGED, own.pushed)
        # Forms are never pushed. The browser fetches its own, unless they cannot have changed.
        text = own.text_from(listener.cursor, forms=not self._only_ballots_since(before.sequence))
        return SocketUpdate(own.view.cursor, text, own.pushed)

    def _only_ballots_since(self, sequence: int) -> bool:
        """If a sealed answer changes someone's forms, their `own_revision` says so."""
        phase, arena = self.history.phase, self.history.arena
        if not (phase and phase.reveal != Reveal.AT_ONCE) or phase.is_ongoing:
            return False
        if sequence not in self._kinds_since:
            later = arena.events.filter(sequence__gt=sequence, sequence__lte=arena.sequence)
            self._kinds_since[sequence] = set(later.values_list("kind", flat=True))
        return self._kinds_since[sequence] == {facts.Answered.kind}


def sequences(arenas: list[int]) -> dict[int, int]:
    sql = f"SELECT id, sequence FROM process_arena WHERE id {plain_sql.one_of(arenas)}"
    return dict(plain_sql.tuples(sql, *arenas))


def still_signed_in(sign_ins: set[SocketLogin]) -> dict[SocketLogin, User]:
    if not sign_ins:
        return {}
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
