"""Pages run as WSGI on a thread pool, which keeps its connections. Sockets run on the loop."""

import os
from concurrent.futures import wait
from importlib import import_module
from threading import Barrier

from a2wsgi import WSGIMiddleware
from channels.routing import ProtocolTypeRouter
from django.core.wsgi import get_wsgi_application
from django.utils.module_loading import import_string

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "arena.config.settings")

# A browser's next request often comes before the thread that answered its last one is free.
READY_THREADS = 2

pages = WSGIMiddleware(get_wsgi_application(), workers=8)  # type: ignore[arg-type]
application = ProtocolTypeRouter(
    {"http": pages, "websocket": import_string("arena.web.live.routing.sockets")}
)

# It needs Django set up. Waiting for the others gives each a thread of its own.
first_use, together = import_module("arena.web.first_use"), Barrier(READY_THREADS)
first_use.compile_addresses()
first_use.compile_templates()
wait(
    pages.executor.submit(lambda: (together.wait(), first_use.prepare_thread()))
    for _ in range(READY_THREADS)
)
