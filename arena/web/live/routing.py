"""The socket on an arena, and who may open it."""

from collections import Counter
from importlib import import_module
from typing import Any
from urllib.parse import parse_qs

from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncWebsocketConsumer
from channels.routing import URLRouter
from django.conf import settings
from django.contrib.auth import get_user
from django.http import HttpRequest, parse_cookie
from django.http.request import split_domain_port, validate_host
from django.urls import path, re_path

from arena.base import rates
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


class ArenaSocket(AsyncWebsocketConsumer):  # type: ignore[misc]
    sign_in: SocketLogin | None = None
    cursor = ""
    # The name of a shared view, or none for the arena's own page.
    view = ""
    arena: int | None = None

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        forwarded_for = dict(scope["headers"]).get(b"x-forwarded-for", b"").decode("latin-1")
        self.address = rates.network_address(scope.get("client", [""])[0], forwarded_for)
        _open[self.address] += 1
        try:
            await super().__call__(scope, receive, send)
        finally:
            _open[self.address] -= 1
            if not _open[self.address]:
                del _open[self.address]

    async def connect(self) -> None:
        """A private arena and one that does not exist are refused alike."""
        named = self.scope["url_route"]["kwargs"]
        arena, self.view = named.get("arena"), named.get("view", "")
        self.hub = shared_view_hub if self.view else hub
        headers = {name: value.decode("latin-1") for name, value in self.scope["headers"]}
        is_crowded = self.address and _open[self.address] > MOST_SOCKETS
        try:
            if arena is None or is_crowded or not _is_from_our_pages(headers):
                raise NotFound
            self.sign_in = await database_sync_to_async(_let_in)(
                headers, arena, self.view, self.address
            )
        except Refusal:
            await self.close()
            return
        self.cursor = parse_qs(self.scope["query_string"].decode("latin-1")).get("cursor", [""])[0]
        await self.accept()
        self.arena = arena
        self.hub.join(arena, self)

    async def dispatch(self, message: dict[str, Any]) -> None:
        """What a client says is ignored, without the hop to a thread that Channels would make."""
        if message["type"] != "websocket.receive":
            await super().dispatch(message)

    async def disconnect(self, code: int) -> None:
        if self.arena is not None:
            self.hub.leave(self.arena, self)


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


sockets = URLRouter(
    [
        path("arenas/<int:arena>/live/", ArenaSocket.as_asgi()),
        path("arenas/<int:arena>/live/<slug:view>/", ArenaSocket.as_asgi()),
        re_path("", ArenaSocket.as_asgi()),
    ]
)
