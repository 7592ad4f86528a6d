"""Work that falls due with time. A job is idempotent, so any number of workers may run it.

Each slow job has a thread of its own, and so never delays a deadline or another.
"""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from threading import Event, Thread
from time import monotonic

from django.db import close_old_connections

from arena.base import heartbeat, outages
from arena.base.hooks import Hook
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
        """Only an outage is raised, since it would stop the other jobs too."""
        try:
            self.run()
        except Exception as error:
            if outages.behind(error):
                raise
            logger.exception("The job %s failed, and will run again.", self.run.__name__)


PERIODIC_JOBS = Hook[PeriodicJob]()


def run_once() -> None:
    for job in PERIODIC_JOBS:
        job.attempt()


def run_until(stop: Event) -> None:
    """The heartbeat comes last, so that the first round after downtime still sees the gap."""
    for slow in (job for job in PERIODIC_JOBS if job.slow):
        Thread(target=_repeat, args=[[slow], stop], name=slow.run.__name__, daemon=True).start()
    quick = [job for job in PERIODIC_JOBS if not job.slow]
    _repeat([*quick, PeriodicJob(heartbeat.beat, heartbeat.EVERY_SECONDS)], stop)


def run_own_until(stop: Event) -> None:
    _repeat([job for job in PERIODIC_JOBS if job.in_every_process], stop)


def _repeat(jobs: list[PeriodicJob], stop: Event) -> None:
    """An outage ends the round, and so keeps the heartbeat from coming before the deadlines."""
    due, waiting = dict.fromkeys(jobs, monotonic()), False
    while not stop.is_set():
        try:
            for job in jobs:
                if monotonic() >= due[job]:
                    job.attempt()
                    due[job] = monotonic() + job.every_seconds
            waiting = False
        except Exception as error:
            if not waiting:
                logger.error("The job %s must wait: %s", job.run.__name__, one_line(str(error)))
            waiting = True
        close_old_connections()
        stop.wait(INTERVAL_SECONDS)
