from importlib import import_module

from django.apps import AppConfig
from django.db.models.signals import post_migrate


class JudgesConfig(AppConfig):
    name = "benchmarks.judges"

    def ready(self) -> None:
        from arena.base import periodic_jobs
        from arena.base.append_only import install_guards
        from arena.process import gates
        from arena.process.queries.answers import CIRCUMSTANCES
        from arena.process.queries.rule_inputs import MEASURED
        from arena.reading.waiting import SOURCES
        from arena.records.database import CHECKS
        from arena.web.views.blocks import BOARDS
        from benchmarks.judges import audit, scripted, worker
        from benchmarks.judges.queries import panel, preflight, standings
        from benchmarks.judges.views import runs

        import_module("benchmarks.judges.reactions")
        post_migrate.connect(install_guards, sender=self)
        work = gates.AwaitedWork(
            standings.is_done, lambda: panel.panel().providers, scripted.stand_in, scripted.rehearse
        )
        for rule in ("scored_agents", "scored_bounty"):
            gates.AWAITED[rule], MEASURED[rule] = work, standings.measured
        gates.BEFORE_OPENING.append(preflight.before_opening)
        CIRCUMSTANCES.update(work=standings.bench, ruling=standings.matters)
        BOARDS.append(runs.boards)
        SOURCES.append(standings.duties)
        CHECKS.append(audit.findings)
        periodic_jobs.register(worker.sweep_contests, every_seconds=30)
        periodic_jobs.register(worker.sweep_calibrations, slow=True)
        periodic_jobs.register(worker.sweep_runs, slow=True)
