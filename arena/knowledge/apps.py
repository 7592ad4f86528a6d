from importlib import import_module

from django.apps import AppConfig


class KnowledgeConfig(AppConfig):
    name = "arena.knowledge"

    def ready(self) -> None:
        from arena.base import sweeps
        from arena.knowledge.actions.watch import sweep_retractions
        from arena.knowledge.forms import SUBJECTS
        from arena.knowledge.views.arenas import arena_panel
        from arena.process.subjects import KINDS
        from arena.process.views.desk import PANELS

        import_module("arena.knowledge.reactions")
        KINDS.update(SUBJECTS)
        PANELS.append(arena_panel)
        sweeps.register(sweep_retractions)
