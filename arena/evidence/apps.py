from django.apps import AppConfig


class EvidenceConfig(AppConfig):
    name = "arena.evidence"

    def ready(self) -> None:
        from arena.base import periodic_jobs
        from arena.evidence.imports import sweep_imports
        from arena.evidence.lookups import sweep_asks, sweep_lookups

        periodic_jobs.register(sweep_lookups, slow=True)
        periodic_jobs.register(sweep_asks, every_seconds=3600)
        periodic_jobs.register(sweep_imports, slow=True)
