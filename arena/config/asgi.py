"""Pages run on a pool of threads, which keep their connections. Sockets run on the loop."""

import os
from importlib import import_module

import django
from channels.routing import ProtocolTypeRouter
from django.utils.module_loading import import_string

from arena.base.page_threads import PageThreads

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "arena.config.settings")
django.setup()

first_use = import_module("arena.web.first_use")  # It needs Django set up.
first_use.compile_addresses()
first_use.compile_templates()
application = ProtocolTypeRouter(
    {
        "http": PageThreads(8, first_use.prepare_thread),
        "websocket": import_string("arena.web.live.routing.sockets"),
    }
)
