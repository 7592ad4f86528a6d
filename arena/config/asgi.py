"""Pages run as WSGI on a thread pool, which keeps its connections. Sockets run on the loop."""

import os
from pathlib import Path

from a2wsgi import WSGIMiddleware
from channels.routing import ProtocolTypeRouter
from django.core.wsgi import get_wsgi_application
from django.template import engines
from django.template.loader import get_template
from django.urls import get_resolver
from django.utils.module_loading import import_string

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "arena.config.settings")

application = ProtocolTypeRouter(
    {
        "http": WSGIMiddleware(get_wsgi_application(), workers=8),  # type: ignore[arg-type]
        "websocket": import_string("arena.web.live.routing.sockets"),
    }
)
# The first visitor should not wait for every view to be imported, or for templates to be compiled.
get_resolver().url_patterns  # noqa: B018
templates = Path(engines["django"].dirs[0])
for folder in ("web", "reading", "fields", "evidence", "parts"):
    for path in (templates / folder).rglob("*.html"):
        get_template(path.relative_to(templates).as_posix())
