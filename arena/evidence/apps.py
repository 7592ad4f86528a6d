from django.apps import AppConfig


class EvidenceConfig(AppConfig):
    name = "arena.evidence"

    def ready(self) -> None:
        from arena.base import sweeps
        from arena.evidence.imports import sweep_imports
        from arena.evidence.lookups import sweep_asks, sweep_lookups

        sweeps.register(sweep_lookups, slow=True)
        sweeps.register(sweep_asks, every_seconds=3600)
        sweeps.register(sweep_imports, slow=True)
