"""Pages run as WSGI on a thread pool, which keeps its connections. Sockets run on the loop."""

import os

from a2wsgi import WSGIMiddleware
from channels.routing import ProtocolTypeRouter
from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver
from django.utils.module_loading import import_string

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "arena.config.settings")

application = ProtocolTypeRouter(
    {
        "http": WSGIMiddleware(get_wsgi_application(), workers=8),  # type: ignore[arg-type]
        "websocket": import_string("arena.web.live.routing.sockets"),
    }
)
# Importing every view takes a second, which the first visitor should not wait for.
get_resolver().url_patterns  # noqa: B018
