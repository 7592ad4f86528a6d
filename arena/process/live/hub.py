"""Follows the arenas that this process's sockets watch.

The event table is the bus. A commit here wakes the hub at once, and a short poll catches commits
by other processes, so no channel layer is needed.
"""

import asyncio
import json
import logging
from collections.abc import Awaitable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Protocol

from channels.db import database_sync_to_async

from arena.process.actions.record import on_commit
from arena.process.live.updates import Listener, Pushed, SignIn, sequences, updates

POLL_SECONDS = 0.1
COUNT_SECONDS = 1.0
NO_ACCESS = 4404

logger = logging.getLogger(__name__)


class Socket(Protocol):
    sign_in: SignIn | None
    cursor: str

    async def send(self, text_data: str) -> None: ...
    async def close(self, code: int) -> None: ...


@dataclass
class Room:
    sockets: set[Socket] = field(default_factory=set)
    newcomers: set[Socket] = field(default_factory=set)
    sequence: int | None = None
    pushed: Pushed = field(default_factory=Pushed)
    count_changed: bool = False
    counted_at: float = 0


class Hub:
    def __init__(self) -> None:
        self.rooms: dict[int, Room] = {}
        self.task: asyncio.Task[None] | None = None
        self.woken = asyncio.Event()

    def join(self, arena: int, socket: Socket) -> None:
        room = self.rooms.setdefault(arena, Room())
        room.sockets.add(socket)
        room.newcomers.add(socket)
        room.count_changed = True
        if self.task is None or self.task.done():
            self.woken = asyncio.Event()
            self.task = asyncio.create_task(self._follow())
        self.woken.set()

    def leave(self, arena: int, socket: Socket) -> None:
        if room := self.rooms.get(arena):
            room.sockets.discard(socket)
            room.newcomers.discard(socket)
            room.count_changed = True
            if not room.sockets:
                del self.rooms[arena]

    def wake(self) -> None:
        """May be called from any thread."""
        if self.task and not self.task.done():
            with suppress(RuntimeError):  # The loop has closed.
                self.task.get_loop().call_soon_threadsafe(self.woken.set)

    async def _follow(self) -> None:
        while self.rooms:
            self.woken.clear()
            try:
                latest = await database_sync_to_async(sequences)(list(self.rooms))
            except Exception:
                logger.exception("Live updates cannot reach the database, and will try again.")
                await asyncio.sleep(1)
                continue
            for arena, sequence in latest.items():
                try:
                    await self._serve(arena, sequence)
                except Exception:
                    logger.exception("A live update of arena %s failed.", arena)
            with suppress(TimeoutError):
                await asyncio.wait_for(self.woken.wait(), POLL_SECONDS)

    async def _serve(self, arena: int, sequence: int) -> None:
        room = self.rooms.get(arena)
        if room is None:
            return
        sockets = list(room.newcomers if sequence == room.sequence else room.sockets)
        if sockets:
            listeners = [Listener(socket.sign_in, socket.cursor) for socket in sockets]
            told, room.pushed = await database_sync_to_async(updates)(arena, listeners, room.pushed)
            room.sequence = sequence
            room.newcomers.difference_update(sockets)
            for socket, update in zip(sockets, told, strict=True):
                if update is None:
                    self.leave(arena, socket)
                    await _quietly(socket.close(NO_ACCESS))
                elif update.text:
                    socket.cursor = update.cursor
                    await _quietly(socket.send(update.text))
        await self._tell_count(room)

    async def _tell_count(self, room: Room) -> None:
        now = asyncio.get_running_loop().time()
        if room.count_changed and now >= room.counted_at + COUNT_SECONDS:
            room.count_changed, room.counted_at = False, now
            text = json.dumps({"watching": len(room.sockets)})
            for socket in list(room.sockets):
                await _quietly(socket.send(text))


async def _quietly(sending: Awaitable[None]) -> None:
    """A socket that has just gone must not cost the others their update."""
    with suppress(Exception):
        await sending


hub = Hub()
on_commit(hub.wake)
