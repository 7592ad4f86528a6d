"""Work that falls due with time. A sweep is idempotent, so any number of workers may run it."""

import logging
from collections.abc import Callable
from threading import Event

from django.db import close_old_connections

INTERVAL_SECONDS = 1

logger = logging.getLogger(__name__)
_sweeps: list[Callable[[], None]] = []


def register(sweep: Callable[[], None]) -> None:
    _sweeps.append(sweep)


def run_once() -> None:
    for sweep in _sweeps:
        try:
            sweep()
        except Exception:
            logger.exception("The sweep %s failed, and will run again.", sweep.__name__)


def run_until(stop: Event) -> None:
    while not stop.is_set():
        run_once()
        close_old_connections()
        stop.wait(INTERVAL_SECONDS)
