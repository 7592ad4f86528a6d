"""The socket on an arena, and who may open it."""

from typing import Any
from urllib.parse import parse_qs

from channels.auth import AuthMiddlewareStack
from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncWebsocketConsumer
from channels.routing import URLRouter
from django.conf import settings
from django.http.request import split_domain_port, validate_host
from django.urls import path, re_path

from arena.base.refusals import NotFound
from arena.process.live.hub import hub
from arena.process.live.updates import SignIn
from arena.process.queries.proceedings import open_arena


class ArenaSocket(AsyncWebsocketConsumer):  # type: ignore[misc]
    sign_in: SignIn | None = None
    cursor = ""
    arena: int | None = None

    async def connect(self) -> None:
        """A private arena and one that does not exist are refused alike."""
        arena, viewer = self.scope["url_route"]["kwargs"].get("arena"), self.scope["user"]
        try:
            if arena is None or not _is_from_our_pages(self.scope):
                raise NotFound
            await database_sync_to_async(open_arena)(viewer, arena)
        except NotFound:
            await self.close()
            return
        if viewer.is_authenticated:
            self.sign_in = SignIn(viewer.pk, self.scope["session"].session_key, viewer.password)
        self.cursor = parse_qs(self.scope["query_string"].decode("latin-1")).get("cursor", [""])[0]
        await self.accept()
        self.arena = arena
        hub.join(arena, self)

    async def disconnect(self, code: int) -> None:
        if self.arena is not None:
            hub.leave(self.arena, self)


def _is_from_our_pages(scope: dict[str, Any]) -> bool:
    """Another site must not listen with its visitor's cookies. Only browsers send an origin."""
    headers = {name: value.decode("latin-1").lower() for name, value in scope["headers"]}
    origin, host = headers.get(b"origin"), headers.get(b"host", "")
    if origin is None or origin == settings.BASE_URL:
        return True
    is_ours = validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS)
    return is_ours and origin in (f"http://{host}", f"https://{host}")


sockets = AuthMiddlewareStack(
    URLRouter(
        [
            path("arenas/<int:arena>/live/", ArenaSocket.as_asgi()),
            re_path("", ArenaSocket.as_asgi()),
        ]
    )
)
