"""Work that falls due with time. A sweep is idempotent, so any number of workers may run it.

Each slow sweep has a thread of its own, and so never delays a deadline or another.
"""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from threading import Event, Thread
from time import monotonic

from django.db import close_old_connections

from arena.base import heartbeat, outages
from arena.base.text import one_line

INTERVAL_SECONDS = 1

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class PeriodicJob:
    run: Callable[[], None]
    every_seconds: int = INTERVAL_SECONDS
    slow: bool = False
    # It is about what the process itself holds, so one that only serves pages runs it too.
    in_every_process: bool = False

    def attempt(self) -> None:
        """Only an outage is raised, since it would stop the other sweeps too."""
        try:
            self.run()
        except Exception as error:
            if outages.behind(error):
                raise
            logger.exception("The sweep %s failed, and will run again.", self.run.__name__)


_sweeps: list[PeriodicJob] = []


def register(
    run: Callable[[], None],
    *,
    every_seconds: int = INTERVAL_SECONDS,
    slow: bool = False,
    in_every_process: bool = False,
) -> None:
    _sweeps.append(PeriodicJob(run, every_seconds, slow, in_every_process))


def run_once() -> None:
    for sweep in _sweeps:
        sweep.attempt()


def run_until(stop: Event) -> None:
    """The pulse comes last, so that the first round after downtime still sees the gap."""
    for slow in (sweep for sweep in _sweeps if sweep.slow):
        Thread(target=_repeat, args=[[slow], stop], name=slow.run.__name__, daemon=True).start()
    quick = [sweep for sweep in _sweeps if not sweep.slow]
    _repeat([*quick, PeriodicJob(heartbeat.beat, heartbeat.EVERY_SECONDS)], stop)


def run_own_until(stop: Event) -> None:
    _repeat([sweep for sweep in _sweeps if sweep.in_every_process], stop)


def _repeat(sweeps: list[PeriodicJob], stop: Event) -> None:
    """An outage ends the round, and so keeps the pulse from coming before the deadlines."""
    due, waiting = dict.fromkeys(sweeps, monotonic()), False
    while not stop.is_set():
        try:
            for sweep in sweeps:
                if monotonic() >= due[sweep]:
                    sweep.attempt()
                    due[sweep] = monotonic() + sweep.every_seconds
            waiting = False
        except Exception as error:
            if not waiting:
                logger.error("The sweep %s must wait: %s", sweep.run.__name__, one_line(str(error)))
            waiting = True
        close_old_connections()
        stop.wait(INTERVAL_SECONDS)
