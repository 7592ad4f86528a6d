from django.apps import AppConfig
from django.db.models.signals import post_migrate


class ProcessConfig(AppConfig):
    name = "arena.process"

    def ready(self) -> None:
        from arena.base import sweeps
        from arena.base.append_only import install_guards
        from arena.base.fulltext import TEXTS, index_earlier_rows, install_indexes
        from arena.people.actions.interests import ON_NEW_TIES
        from arena.people.views.profiles import PANELS
        from arena.process.actions.conflicts import suggest_anew
        from arena.process.actions.deadlines import sweep_deadlines
        from arena.process.actions.forgetting import forget_erased
        from arena.process.actions.indexing import spectators_text
        from arena.process.actions.mechanisms import install_built_in
        from arena.process.models import Index
        from arena.process.views.profiles import outcomes_panel

        ON_NEW_TIES.append(suggest_anew)
        PANELS.append(outcomes_panel)
        post_migrate.connect(install_guards, sender=self)
        post_migrate.connect(install_indexes, sender=self)
        post_migrate.connect(install_built_in, sender=self)
        post_migrate.connect(index_earlier_rows, sender=self)
        TEXTS[Index] = lambda index: spectators_text(index.arena)
        sweeps.register(sweep_deadlines)
        sweeps.register(forget_erased, in_every_process=True)
