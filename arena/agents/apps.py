from importlib import import_module

from django.apps import AppConfig
from django.conf import settings
from django.db.models.signals import post_migrate


class AgentsConfig(AppConfig):
    name = "arena.agents"

    def ready(self) -> None:
        from arena.agents import views, worker
        from arena.base import periodic_jobs
        from arena.base.append_only import install_guards
        from arena.web.views.blocks import BOARDS
        from arena.web.views.viewer_regions import TOOLS

        import_module("arena.agents.reactions")
        post_migrate.connect(install_guards, sender=self)
        BOARDS.append(views.boards)
        TOOLS.append(views.tools)
        periodic_jobs.register(worker.sweep_seats)
        for _ in range(settings.AGENT_THREADS if settings.PROVIDERS else 1):
            periodic_jobs.register(worker.sweep_work, slow=True)
