"""What Crux is compared with: Django and Channels as they come, for Daphne to serve.

An empty view, under the middleware of a new project, on the stock ASGI handler. Beside it, a view
that hands its body to a group of sockets on the in-memory layer, and does no other work.
"""

from typing import Any

from channels.generic.websocket import AsyncWebsocketConsumer
from channels.layers import get_channel_layer
from channels.routing import ProtocolTypeRouter
from django.conf import settings
from django.core.asgi import get_asgi_application
from django.core.management.utils import get_random_secret_key
from django.http import HttpRequest, HttpResponse
from django.urls import path
from django.views.decorators.csrf import csrf_exempt

GROUP = "spectators"

settings.configure(
    SECRET_KEY=get_random_secret_key(),
    ALLOWED_HOSTS=["127.0.0.1"],
    ROOT_URLCONF=__name__,
    INSTALLED_APPS=[
        f"django.contrib.{app}" for app in ("auth", "contenttypes", "sessions", "messages")
    ],
    MIDDLEWARE=[
        "django.middleware.security.SecurityMiddleware",
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.middleware.common.CommonMiddleware",
        "django.middleware.csrf.CsrfViewMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
        "django.contrib.messages.middleware.MessageMiddleware",
        "django.middleware.clickjacking.XFrameOptionsMiddleware",
    ],
    CHANNEL_LAYERS={"default": {"BACKEND": "channels.layers.InMemoryChannelLayer"}},
)


def empty(request: HttpRequest) -> HttpResponse:
    return HttpResponse()


@csrf_exempt
async def publish(request: HttpRequest) -> HttpResponse:
    await get_channel_layer().group_send(GROUP, {"type": "turn", "text": request.body.decode()})
    return HttpResponse()


class Spectator(AsyncWebsocketConsumer):  # type: ignore[misc]
    groups = [GROUP]

    async def turn(self, event: dict[str, Any]) -> None:
        await self.send(event["text"])


urlpatterns = [path("", empty), path("publish/", publish)]
application = ProtocolTypeRouter({"http": get_asgi_application(), "websocket": Spectator.as_asgi()})
