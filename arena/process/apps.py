from django.apps import AppConfig
from django.db.models.signals import post_migrate


class ProcessConfig(AppConfig):
    name = "arena.process"

    def ready(self) -> None:
        from arena.base import periodic_jobs
        from arena.base.append_only import install_guards
        from arena.people.actions.interests import ON_NEW_TIES
        from arena.process.actions.conflicts import suggest_anew
        from arena.process.actions.deadlines import sweep_deadlines
        from arena.process.actions.forgetting import forget_erased

        ON_NEW_TIES.append(suggest_anew)
        post_migrate.connect(install_guards, sender=self)
        periodic_jobs.register(sweep_deadlines)
        periodic_jobs.register(forget_erased, in_every_process=True)
