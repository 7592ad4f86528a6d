from importlib import import_module

from django.apps import AppConfig
from django.db.models.signals import post_migrate


class SkillsConfig(AppConfig):
    name = "benchmarks.skills"

    def ready(self) -> None:
        from arena.base import sweeps
        from arena.base.append_only import install_guards
        from arena.people.views import profiles
        from arena.process import gates
        from arena.process.audit.database import CHECKS
        from arena.process.queries.givens import MEASURED
        from arena.process.queries.search import FINDERS
        from arena.process.views import desk
        from benchmarks.skills import audit, scripted, worker
        from benchmarks.skills.queries import evidence, personal_data, skills
        from benchmarks.skills.views import benchmarks, dividends
        from governance.queries.personal_data import HELD

        import_module("benchmarks.skills.reactions")
        import_module("benchmarks.skills.senate")
        post_migrate.connect(install_guards, sender=self)
        gates.AWAITED["attempts"] = gates.Awaited(
            evidence.is_ready, list, lambda: None, scripted.rehearse
        )
        MEASURED.update(attempts=evidence.counts, reuse=evidence.as_settled)
        desk.PANELS.append(benchmarks.arena_panel)
        profiles.PANELS.append(dividends.profile_panel)
        FINDERS.append(skills.find)
        HELD.append(personal_data.held)
        CHECKS.append(audit.findings)
        sweeps.register(worker.sweep_dispatches, slow=True)
        sweeps.register(worker.sweep_cycles, every_seconds=30)
