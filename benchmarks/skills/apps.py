from importlib import import_module

from django.apps import AppConfig
from django.db.models.signals import post_migrate


class SkillsConfig(AppConfig):
    name = "benchmarks.skills"

    def ready(self) -> None:
        from arena.base import periodic_jobs
        from arena.base.append_only import install_guards
        from arena.browse.queries.search import FINDERS
        from arena.people.views import profiles
        from arena.process import gates
        from arena.process.queries.rule_inputs import MEASURED
        from arena.records.database import CHECKS
        from arena.web.views import viewer_regions
        from benchmarks.skills import audit, scripted, worker
        from benchmarks.skills.queries import evidence, personal_data, skills
        from benchmarks.skills.views import benchmarks, dividends
        from governance.queries.personal_data import HELD

        import_module("benchmarks.skills.reactions")
        import_module("benchmarks.skills.senate")
        post_migrate.connect(install_guards, sender=self)
        gates.AWAITED["attempts"] = gates.AwaitedWork(
            evidence.is_ready, list, lambda: None, scripted.rehearse
        )
        MEASURED.update(attempts=evidence.counts, reuse=evidence.as_settled)
        viewer_regions.PANELS.append(benchmarks.arena_panel)
        profiles.PANELS.append(dividends.profile_panel)
        FINDERS.append(skills.find)
        HELD.append(personal_data.held)
        CHECKS.append(audit.findings)
        periodic_jobs.register(worker.sweep_dispatches, slow=True)
        periodic_jobs.register(worker.sweep_cycles, every_seconds=30)
