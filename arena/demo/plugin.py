"""Where the demo plugs in."""

from arena.base.periodic_jobs import PERIODIC_JOBS, PeriodicJob
from arena.demo import room

PERIODIC_JOBS.add(PeriodicJob(room.play_along))
