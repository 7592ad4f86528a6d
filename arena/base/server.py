"""Runs an installation: Daphne for pages and sockets, and a thread for the periodic jobs."""

import gc
import os
import signal
import socket
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from threading import Event, Thread, Timer
from typing import Any

from django.conf import settings
from django.db import connection, connections
from django.utils.module_loading import import_string

from arena.base import periodic_jobs, schema
from arena.base.addresses import bracketed, is_every_interface
from arena.base.loading import loading
from arena.base.refusals import Refusal

GRACE_SECONDS = 5

_until_exit = ExitStack()


def open_installation(*, demo: bool) -> None:
    """Create the data folder and secret key if need be, and bring the database up to date."""
    # Collecting less often is much quicker. But it counts objects, not bytes, and a few hundred
    # that are left by one view can hold all of an arena's text.
    gc.set_threshold(10_000, 20, 20)
    settings.DATA_FOLDER.create(demo=demo)
    _until_exit.enter_context(settings.DATA_FOLDER.in_use())
    if connection.vendor == "sqlite" and not demo:
        settings.DATA_FOLDER.require_not_moved()
    settings.DATA_FOLDER.prepare(demo=demo)
    settings.SECRET_KEY = settings.GIVEN_SECRET_KEY or settings.DATA_FOLDER.secret_key()
    schema.bring_up_to_date()
    gc.collect()  # Migrating leaves copies of every model, which would soon be frozen for good.


def run_web(
    host: str, port: int, ready: Callable[[str], None], around: Callable[[Any], Any] | None = None
) -> None:
    """Serve until interrupted. `ready` is given the address once it is being listened on.

    `around` wraps the ASGI application.
    """
    # Importing Daphne installs Twisted's reactor, which no other command should pay for.
    with loading():
        from arena.base import spooling
        from arena.base.websocket_server import WebSocketServer

        application = import_string(settings.ASGI_APPLICATION)

    def announce() -> None:
        spooling.install(server.http_factory)
        ready(f"http://{bracketed(host)}:{server.listening_addresses[0][1]}")
        connections.close_all()

    if around:
        application = around(application)
    if not is_every_interface(host):
        settings.ALLOWED_HOSTS.append(bracketed(host))
    elif not settings.BASE_URL:
        application = _at_own_names_and_addresses(application)
    server = WebSocketServer(application, host, port, ready_callable=announce, server_name="crux")
    server.run()
    if server.failure:
        raise Refusal("cannot-listen", f"Cannot listen on {host}, port {port}: {server.failure}.")
    _exit_soon_in_any_case()


def _at_own_names_and_addresses(application: Any) -> Any:
    """A machine's addresses come and go, so each is allowed once a connection arrives on it."""
    name = socket.gethostname()
    short = name.partition(".")[0]
    settings.ALLOWED_HOSTS += [name, short, f"{short}.local", socket.getfqdn()]

    async def answer(scope: dict[str, Any], receive: Any, send: Any) -> None:
        own = bracketed(scope["server"][0].removeprefix("::ffff:"))
        if own not in settings.ALLOWED_HOSTS:
            settings.ALLOWED_HOSTS.append(own)
        await application(scope, receive, send)

    return answer


def _exit_soon_in_any_case() -> None:
    """A request's thread can wait for ever on the stopped loop, and Python would wait for it."""
    timer = Timer(GRACE_SECONDS, os._exit, args=[0])
    timer.daemon = True
    timer.start()


def run_worker() -> None:
    """Run the periodic jobs until interrupted."""
    stop = Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    periodic_jobs.run_until(stop)


@contextmanager
def worker_in_background(work: Callable[[Event], None] = periodic_jobs.run_until) -> Iterator[None]:
    stop = Event()
    thread = Thread(target=work, args=[stop], name="periodic jobs", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join(timeout=10)
