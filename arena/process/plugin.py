"""Where the engine plugs in."""

from arena.base.periodic_jobs import PERIODIC_JOBS, PeriodicJob
from arena.people.actions.interests import ON_NEW_TIES
from arena.process.actions import conflicts, deadlines, forgetting

ON_NEW_TIES.add(conflicts.suggest_anew)
PERIODIC_JOBS.add(PeriodicJob(deadlines.enforce_deadlines))
PERIODIC_JOBS.add(PeriodicJob(forgetting.forget_erased, in_every_process=True))
