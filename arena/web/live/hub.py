"""Follows the arenas that this process's sockets watch.

The event table is the bus. A commit here wakes the hub at once, and a short poll catches commits
by other processes, so no channel layer is needed.
"""

import asyncio
import json
import logging
from collections.abc import Awaitable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from time import monotonic
from typing import Protocol

from channels.db import database_sync_to_async

from arena.process.hooks import ON_EVENT_COMMITTED
from arena.web.live.updates import (
    ArenaReading,
    Listener,
    Pushed,
    SocketLogin,
    SocketUpdate,
    SocketVerdict,
    sequences,
)

POLL_SECONDS = 0.1
# The most that one arena's own views take, before other arenas are served.
SLICE_SECONDS = 0.25
LONGEST_REST_SECONDS = 0.5
# The count is told once a second, and less often in an audience of more than this many.
COUNTS_A_SECOND = 500
WRITES_AT_ONCE = 100
NO_ACCESS = 4404
# A sign-in or an office of the whole site can end with no event in the arena.
RECHECK_SECONDS = 5
# The cursor of a page that has nothing to update, and listens only for the end of its access.
ACCESS_ONLY = "access"

logger = logging.getLogger(__name__)


class Socket(Protocol):
    sign_in: SocketLogin | None
    cursor: str
    view: str

    async def send(self, text_data: str) -> None: ...
    async def close(self, code: int) -> None: ...


@dataclass
class WatchedArena:
    sockets: set[Socket] = field(default_factory=set)
    newcomers: set[Socket] = field(default_factory=set)
    # Those with views of their own, which may have changed. The longest waiting is first.
    unchecked: dict[Socket, None] = field(default_factory=dict)
    # And what each of those has been sent.
    own_views: dict[Socket, Pushed] = field(default_factory=dict)
    # How far each could see when last looked at.
    extents: dict[Socket, str] = field(default_factory=dict)
    rechecked_at: float = field(default_factory=monotonic)
    sequence: int | None = None
    pushed: Pushed = field(default_factory=Pushed)
    count_changed: bool = False
    counted_at: float = 0
    rests_until: float = 0


class Hub:
    def __init__(self) -> None:
        self.watched: dict[int, WatchedArena] = {}
        self.task: asyncio.Task[None] | None = None
        self.woken = asyncio.Event()

    def join(self, arena: int, socket: Socket) -> None:
        watched = self.watched.setdefault(arena, WatchedArena())
        watched.sockets.add(socket)
        watched.newcomers.add(socket)
        watched.count_changed = True
        if self.task is None or self.task.done():
            self.woken = asyncio.Event()
            self.task = asyncio.create_task(self._follow())
        self.woken.set()

    def leave(self, arena: int, socket: Socket) -> None:
        if watched := self.watched.get(arena):
            watched.sockets.discard(socket)
            watched.newcomers.discard(socket)
            watched.unchecked.pop(socket, None)
            watched.own_views.pop(socket, None)
            watched.extents.pop(socket, None)
            watched.count_changed = True
            if not watched.sockets:
                del self.watched[arena]

    def wake(self) -> None:
        """May be called from any thread."""
        if self.task and not self.task.done():
            with suppress(RuntimeError):  # The loop has closed.
                self.task.get_loop().call_soon_threadsafe(self.woken.set)

    async def _follow(self) -> None:
        while self.watched:
            self.woken.clear()
            try:
                latest = await database_sync_to_async(sequences)(list(self.watched))
            except Exception:
                logger.exception("Live updates cannot reach the database, and will try again.")
                await asyncio.sleep(1)
                continue
            started = monotonic()
            for arena, sequence in latest.items():
                try:
                    await self._serve(arena, sequence)
                except Exception:
                    logger.exception("A live update of arena %s failed.", arena)
            # In a rush of votes, half the time is left for the votes themselves.
            await asyncio.sleep(min(monotonic() - started, LONGEST_REST_SECONDS))
            with suppress(TimeoutError):
                await asyncio.wait_for(self.woken.wait(), POLL_SECONDS)

    async def _serve(self, arena: int, sequence: int) -> None:
        """Spectators come first, since one view serves them all."""
        watched = self.watched.get(arena)
        if watched is None:
            return
        stale = set(watched.newcomers if sequence == watched.sequence else watched.sockets)
        doubtful = set(stale)
        if monotonic() >= watched.rechecked_at + RECHECK_SECONDS:
            doubtful |= {socket for socket in watched.sockets if socket.sign_in}
            watched.rechecked_at = monotonic()
        if doubtful or watched.unchecked:
            sign_ins = {socket.sign_in for socket in (*doubtful, *watched.unchecked)}
            round = await database_sync_to_async(ArenaReading)(arena, sign_ins)
            await self._check_access(arena, watched, round, doubtful)
            if readers := [s for s in stale & watched.sockets if s.cursor != ACCESS_ONLY]:
                await self._tell_all(watched, round, _listeners(readers))
            watched.newcomers -= stale
            watched.sequence = sequence
            if watched.unchecked:
                await self._tell_each(watched, round)
        await self._tell_count(watched)

    async def _check_access(
        self, arena: int, watched: WatchedArena, round: ArenaReading, sockets: set[Socket]
    ) -> None:
        """Closes those who are shut out, and tells the rest if they now see more or less."""
        extents = await database_sync_to_async(round.extents)({s.sign_in for s in sockets})
        for socket in sockets & watched.sockets:
            if (now := extents[socket.sign_in]) is None:
                self.leave(arena, socket)
                await quietly(socket.close(NO_ACCESS))
            elif watched.extents.get(socket, None if socket.cursor == ACCESS_ONLY else now) != now:
                watched.extents[socket] = now
                await quietly(socket.send(json.dumps({"extent": now})))
            else:
                watched.extents[socket] = now

    async def _tell_all(
        self, watched: WatchedArena, round: ArenaReading, stale: dict[Socket, Listener]
    ) -> None:
        listeners = set(stale.values())
        told, watched.pushed = await database_sync_to_async(round.for_all)(
            listeners, watched.pushed
        )
        for n, (socket, listener) in enumerate(stale.items()):
            if n % WRITES_AT_ONCE == 0:  # Each queued copy takes memory until the loop sends it.
                await asyncio.sleep(0)
            update = told[listener]
            if isinstance(update, SocketUpdate):
                watched.unchecked.pop(socket, None)
                await _tell(socket, update)
            elif update is SocketVerdict.OWN_VIEW and socket in watched.sockets:
                watched.unchecked[socket] = None

    async def _tell_each(self, watched: WatchedArena, round: ArenaReading) -> None:
        waiting = _listeners(watched.unchecked)
        listeners = {one: watched.own_views.get(s, Pushed()) for s, one in waiting.items()}
        told = await database_sync_to_async(round.for_each)(listeners, SLICE_SECONDS)
        for socket, listener in waiting.items():
            if (update := told.get(listener)) and socket in watched.sockets:
                watched.unchecked.pop(socket, None)
                watched.own_views[socket] = update.pushed or Pushed()
                await _tell(socket, update)

    async def _tell_count(self, watched: WatchedArena) -> None:
        now = asyncio.get_running_loop().time()
        pause = max(1, len(watched.sockets) / COUNTS_A_SECOND)
        if watched.count_changed and now >= watched.counted_at + pause:
            watched.count_changed, watched.counted_at = False, now
            watching = [socket for socket in watched.sockets if socket.cursor != ACCESS_ONLY]
            text = json.dumps({"watching": len(watching)})
            for socket in watching:
                await quietly(socket.send(text))


def _listeners(sockets: Iterable[Socket]) -> dict[Socket, Listener]:
    return {socket: Listener(socket.sign_in, socket.cursor) for socket in sockets}


async def _tell(socket: Socket, update: SocketUpdate) -> None:
    if update.text:
        socket.cursor = update.cursor
        await quietly(socket.send(update.text))


async def quietly(sending: Awaitable[None]) -> None:
    """A socket that has just gone must not cost the others their update."""
    with suppress(Exception):
        await sending


hub = Hub()
ON_EVENT_COMMITTED.add(hub.wake)
