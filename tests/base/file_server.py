"""Serves one file as Crux would, on the port and from the path that it is given."""

import sys
from pathlib import Path

import django
from django.conf import settings
from django.http import FileResponse
from django.urls import path

from arena.base.page_threads import PageThreads
from arena.base.websocket_server import WebSocketServer

port, file = int(sys.argv[1]), Path(sys.argv[2])
settings.configure(ROOT_URLCONF=__name__, ALLOWED_HOSTS=["*"])
django.setup()
urlpatterns = [path("", lambda request: FileResponse(file.open("rb")))]
pages = PageThreads(2, prepare=lambda: None)
WebSocketServer(pages, "127.0.0.1", port, ready_callable=lambda: print(flush=True)).run()
