"""Works out what each socket on an arena should be told. This side talks to the database."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from django.contrib.auth.models import AnonymousUser
from django.contrib.sessions.models import Session
from django.utils import timezone

from arena.people.models import User
from arena.process.access import Access
from arena.process.models import Arena
from arena.process.queries.proceedings import Proceedings
from arena.process.views.blocks import Board, as_json

CHANGED = json.dumps({"changed": True})


@dataclass(frozen=True)
class SignIn:
    """How a socket was signed in, so that we can tell when it no longer is."""

    person: int
    session: str
    password_hash: str


@dataclass(frozen=True)
class Listener:
    sign_in: SignIn | None
    cursor: str


@dataclass(frozen=True)
class Update:
    cursor: str
    text: str | None


@dataclass(frozen=True)
class Pushed:
    """What the spectators were last sent."""

    cursor: str = ""
    blocks: frozenset[tuple[str, str]] = frozenset()


class Broadcast:
    """The spectators' view, rendered once however many of them there are."""

    def __init__(self, board: Board, before: Pushed) -> None:
        self.board, self.before = board, before
        self.texts: dict[bool, str] = {}

    @property
    def pushed(self) -> Pushed:
        blocks = (block for group in self.board.blocks.values() for block in group)
        return Pushed(self.board.cursor, frozenset((b.id, b.revision) for b in blocks))

    def text_from(self, cursor: str) -> str:
        """Only what changed for those who are up to date, and everything for the others."""
        current = cursor == self.before.cursor
        if current not in self.texts:
            regions = as_json(self.board.regions(), self.before.blocks if current else frozenset())
            update = {"cursor": self.board.cursor, "desk": self.board.desk_revision}
            self.texts[current] = json.dumps({**update, "regions": regions})
        return self.texts[current]


def sequences(arenas: list[int]) -> dict[int, int]:
    return dict(Arena.objects.filter(pk__in=arenas).values_list("pk", "sequence"))


def updates(
    arena: int, listeners: Sequence[Listener], before: Pushed
) -> tuple[list[Update | None], Pushed]:
    """An update for each listener, or None for one who may no longer see the arena."""
    proceedings = Proceedings(Arena.objects.get(pk=arena))
    people = _still_signed_in({listener.sign_in for listener in listeners if listener.sign_in})
    seated = {seat.holder.principal for seat in proceedings.seats if seat.holder}
    seated.add(proceedings.arena.proposer.principal)
    seated.update(case.person.principal for case in proceedings.conflicts if case.person)
    shared = Broadcast(Board(Access(AnonymousUser(), proceedings.arena, proceedings)), before)
    boards: dict[int, Board] = {}

    def update(listener: Listener) -> Update | None:
        person = people.get(listener.sign_in) if listener.sign_in else None
        access = Access(person or AnonymousUser(), proceedings.arena, proceedings)
        if not access.sees_arena:
            return None
        own_view = person is not None and person.principal in seated and not access.is_spectator
        board = boards.setdefault(person.pk, Board(access)) if person and own_view else shared.board
        if listener.cursor == board.cursor:
            return Update(board.cursor, None)
        return Update(board.cursor, CHANGED if own_view else shared.text_from(listener.cursor))

    return [update(listener) for listener in listeners], shared.pushed


def _still_signed_in(sign_ins: set[SignIn]) -> dict[SignIn, User]:
    people = User.objects.filter(is_active=True).in_bulk({sign_in.person for sign_in in sign_ins})
    live = Session.objects.filter(expire_date__gt=timezone.now()).only("session_key")
    sessions = live.in_bulk({sign_in.session for sign_in in sign_ins})
    return {
        sign_in: people[sign_in.person]
        for sign_in in sign_ins
        if sign_in.session in sessions
        and sign_in.person in people
        and people[sign_in.person].password == sign_in.password_hash
    }
