"""Sockets that follow one small view of an arena, which is the same for all who may watch it.

A hall of phones can thus follow a poll: an answer that changes no view costs them nothing.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass
from time import monotonic
from typing import Any

from channels.db import database_sync_to_async
from django.contrib.auth.models import AnonymousUser
from django.utils import timezone

from arena.base import clock
from arena.base.caches import MemoryCache
from arena.base.hooks import NamedHook
from arena.process.access import Access
from arena.reading.history import ArenaHistory, find_arena
from arena.web.live.hub import NO_ACCESS, RECHECK_SECONDS, Hub, Socket, quietly
from arena.web.live.updates import SocketLogin, still_signed_in
from arena.web.views.blocks import fingerprint

# After drawing an arena's views, the hub leaves it alone for this many times as long.
REST, LONGEST_REST_SECONDS = 8, 0.5


@dataclass(frozen=True)
class SharedView:
    may_watch: Callable[[Access], bool]
    message: Callable[[Access], dict[str, Any]]


SHARED_VIEWS = NamedHook[SharedView]()
_messages = MemoryCache[dict[str, Any]](2_000_000, lambda message: len(str(message)))


def message_of(view: str, access: Access) -> dict[str, Any]:
    """It is drawn as for someone who is signed out, and once for each event."""
    arena = access.arena
    key = (view, arena.blinding_seed, arena.head, timezone.get_current_timezone())
    spectator = Access(AnonymousUser(), arena, access.state)
    return _messages.get(key) or _messages.put(key, SHARED_VIEWS[view].message(spectator))


@dataclass(frozen=True)
class ViewWatcher:
    view: str
    sign_in: SocketLogin | None
    cursor: str


def news_for(
    arena: int, watchers: set[ViewWatcher], *, check_all: bool
) -> dict[ViewWatcher, tuple[str, str] | None]:
    """A cursor and a text for each who is behind, and None for each who is shut out."""
    found = find_arena(arena)
    assert found is not None
    history = ArenaHistory(found)
    spectator, texts = Access(AnonymousUser(), found, history), {}
    for name in {one.view for one in watchers}:
        message = message_of(name, spectator)
        texts[name] = fingerprint(message), json.dumps(message | {"now": clock.now().timestamp()})
    behind = {one for one in watchers if one.cursor != texts[one.view][0]}
    checked = watchers if check_all else behind
    people = still_signed_in({one.sign_in for one in checked if one.sign_in})
    history.read_seats_of(people.values())
    news: dict[ViewWatcher, tuple[str, str] | None] = {}
    for one in checked:
        viewer = people.get(one.sign_in) if one.sign_in else None
        access = Access(viewer or AnonymousUser(), found, history)
        if not (access.visibility.sees_arena and SHARED_VIEWS[one.view].may_watch(access)):
            news[one] = None
        elif one in behind:
            news[one] = texts[one.view]
    return news


class SharedViewHub(Hub):
    """It is not woken by each commit, which in a rush would only keep it busy."""

    async def _serve(self, arena: int, sequence: int) -> None:
        watched, started = self.watched.get(arena), monotonic()
        if watched is None or started < watched.rests_until:
            return
        check_all = started >= watched.rechecked_at + RECHECK_SECONDS
        is_stale = check_all or sequence != watched.sequence
        sockets: set[Socket] = set(watched.sockets if is_stale else watched.newcomers)
        if not sockets:
            return
        watchers = {one: ViewWatcher(one.view, one.sign_in, one.cursor) for one in sockets}
        news = await database_sync_to_async(news_for)(
            arena, set(watchers.values()), check_all=check_all
        )
        watched.newcomers -= sockets
        watched.sequence = sequence
        if check_all:
            watched.rechecked_at = monotonic()
        for socket, watcher in (pair for pair in watchers.items() if pair[1] in news):
            if told := news[watcher]:
                socket.cursor = told[0]
                await quietly(socket.send(told[1]))
            else:
                self.leave(arena, socket)
                await quietly(socket.close(NO_ACCESS))
        rest = min(REST * (monotonic() - started), LONGEST_REST_SECONDS)
        watched.rests_until = monotonic() + rest


shared_view_hub = SharedViewHub()
