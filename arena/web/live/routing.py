"""The socket on an arena, and who may open it."""

import asyncio
from collections import Counter
from dataclasses import dataclass
from importlib import import_module
from typing import Any
from urllib.parse import parse_qs

from channels.db import database_sync_to_async
from channels.routing import URLRouter
from django.conf import settings
from django.contrib.auth import get_user
from django.http import HttpRequest, parse_cookie
from django.http.request import split_domain_port, validate_host
from django.urls import path, re_path

from arena.base import rates
from arena.base.page_threads import Message, Receive, Send
from arena.base.refusals import NotFound, Refusal
from arena.people.models import User
from arena.people.queries import owes_second_factor
from arena.people.sessions import stored_key
from arena.reading.history import open_arena
from arena.web.live.hub import hub
from arena.web.live.shared_views import SHARED_VIEWS, shared_view_hub
from arena.web.live.updates import SocketLogin
from arena.web.middleware import CONFINED_TO

# From one network address, to one process.
MOST_SOCKETS = 5000

_open: Counter[str | None] = Counter()


@dataclass(eq=False, slots=True)
class ArenaSocket:
    to_client: Send
    sign_in: SocketLogin | None
    cursor: str
    # The name of a shared view, or none for the arena's own page.
    view: str

    async def send(self, text_data: str) -> None:
        await self.to_client({"type": "websocket.send", "text": text_data})

    async def close(self, code: int) -> None:
        await self.to_client({"type": "websocket.close", "code": code})


async def listen(scope: Message, receive: Receive, send: Send) -> None:
    """What a client says is ignored. A consumer of Channels would keep more for each socket.

    A private arena and one that does not exist are refused alike.
    """
    forwarded_for = dict(scope["headers"]).get(b"x-forwarded-for", b"").decode("latin-1")
    address = rates.network_address(scope.get("client", [""])[0], forwarded_for)
    _open[address] += 1
    try:
        await receive()  # That it is connecting.
        # In a task of its own, which takes with it what the thread leaves in the context.
        socket = await asyncio.create_task(_admit(scope, send, address))
        await send({"type": "websocket.accept"})
        arena = scope["url_route"]["kwargs"]["arena"]
        followers = shared_view_hub if socket.view else hub
        followers.join(arena, socket)
        try:
            while (await receive())["type"] != "websocket.disconnect":
                pass
        finally:
            followers.leave(arena, socket)
    except Refusal:
        await send({"type": "websocket.close"})
    finally:
        _open[address] -= 1
        if not _open[address]:
            del _open[address]


async def _admit(scope: Message, send: Send, address: str | None) -> ArenaSocket:
    named = scope["url_route"]["kwargs"]
    arena, view = named.get("arena"), named.get("view", "")
    headers = {name: value.decode("latin-1") for name, value in scope["headers"]}
    is_crowded = address and _open[address] > MOST_SOCKETS
    if arena is None or is_crowded or not _is_from_our_pages(headers):
        raise NotFound
    sign_in = await database_sync_to_async(_let_in)(headers, arena, view, address)
    cursor = parse_qs(scope["query_string"].decode("latin-1")).get("cursor", [""])[0]
    return ArenaSocket(send, sign_in, cursor, view)


def _let_in(
    headers: dict[bytes, str], arena: int, view: str, address: str | None
) -> SocketLogin | None:
    """Channels' middleware would keep a session and an account in memory for every socket."""
    key = parse_cookie(headers.get(b"cookie", "")).get(settings.SESSION_COOKIE_NAME)
    request = HttpRequest()
    request.session = import_module(settings.SESSION_ENGINE).SessionStore(key)
    viewer = get_user(request)
    if isinstance(viewer, User):
        rates.count_read(viewer.principal)
    rates.count_request(address, signed_out=not viewer.is_authenticated)
    access = open_arena(viewer, arena)
    if view and not (view in SHARED_VIEWS and SHARED_VIEWS[view].may_watch(access)):
        raise NotFound
    if request.session.get(CONFINED_TO) not in (None, view and arena):
        raise NotFound
    if not isinstance(viewer, User):
        return None
    if owes_second_factor(viewer):
        raise NotFound
    return SocketLogin(viewer.pk, stored_key(request.session.session_key), viewer.password)


def _is_from_our_pages(headers: dict[bytes, str]) -> bool:
    """Another site must not listen with its visitor's cookies. Only browsers send an origin."""
    origin, host = headers.get(b"origin"), headers.get(b"host", "").lower()
    if not validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS):
        return False
    ours = (settings.BASE_URL, f"http://{host}", f"https://{host}")
    return origin is None or origin.lower() in filter(None, ours)


_view: Any = listen  # Django's types expect a page.
sockets = URLRouter(
    [
        path("arenas/<int:arena>/live/", _view),
        path("arenas/<int:arena>/live/<slug:view>/", _view),
        re_path("", _view),
    ]
)
