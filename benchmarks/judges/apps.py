from importlib import import_module

from django.apps import AppConfig
from django.db.models.signals import post_migrate


class JudgesConfig(AppConfig):
    name = "benchmarks.judges"

    def ready(self) -> None:
        from arena.base import sweeps
        from arena.base.append_only import install_guards
        from arena.process import gates
        from arena.process.audit.database import CHECKS
        from arena.process.queries.answers import CIRCUMSTANCES
        from arena.process.queries.givens import MEASURED
        from arena.process.queries.waiting import SOURCES
        from arena.process.views.blocks import BOARDS
        from benchmarks.judges import audit, scripted, worker
        from benchmarks.judges.queries import panel, preflight, standings
        from benchmarks.judges.views import runs

        import_module("benchmarks.judges.reactions")
        post_migrate.connect(install_guards, sender=self)
        work = gates.Awaited(
            standings.is_done, lambda: panel.panel().providers, scripted.stand_in, scripted.rehearse
        )
        for rule in ("scored_agents", "scored_bounty"):
            gates.AWAITED[rule], MEASURED[rule] = work, standings.measured
        gates.BEFORE_OPENING.append(preflight.before_opening)
        CIRCUMSTANCES.update(work=standings.bench, ruling=standings.matters)
        BOARDS.append(runs.boards)
        SOURCES.append(standings.duties)
        CHECKS.append(audit.findings)
        sweeps.register(worker.sweep_contests, every_seconds=30)
        sweeps.register(worker.sweep_calibrations, slow=True)
        sweeps.register(worker.sweep_runs, slow=True)
