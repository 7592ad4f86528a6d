from importlib import import_module

from django.apps import AppConfig
from django.db.models.signals import post_migrate


class KnowledgeConfig(AppConfig):
    name = "arena.knowledge"

    def ready(self) -> None:
        from arena.base import fulltext, periodic_jobs
        from arena.browse.queries.search import FINDERS
        from arena.evidence.source_cache import KNOWN_IN, KNOWN_TO
        from arena.knowledge.access import known_in, known_sources
        from arena.knowledge.actions.hypotheses import weigh_old_findings
        from arena.knowledge.actions.watch import sweep_retractions
        from arena.knowledge.forms import SUBJECTS
        from arena.knowledge.queries import search
        from arena.knowledge.views.arenas import arena_panel
        from arena.process.subjects import KINDS
        from arena.web.views.viewer_regions import PANELS

        import_module("arena.knowledge.reactions")
        post_migrate.connect(weigh_old_findings, sender=self)
        KINDS.update(SUBJECTS)
        FINDERS.extend([search.find_hypotheses, search.find_sources, search.find_artifacts])
        fulltext.TEXTS.update(search.TEXTS)
        KNOWN_TO.append(known_sources)
        KNOWN_IN.append(known_in)
        PANELS.append(arena_panel)
        periodic_jobs.register(sweep_retractions)
