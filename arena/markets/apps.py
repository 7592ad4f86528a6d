from importlib import import_module

from django.apps import AppConfig
from django.db.models.signals import post_migrate


class MarketsConfig(AppConfig):
    name = "arena.markets"

    def ready(self) -> None:
        from arena.base import periodic_jobs
        from arena.base.append_only import install_guards
        from arena.knowledge.views.hypotheses import PANELS
        from arena.markets import audit, views
        from arena.markets.actions import trading, valuing
        from arena.markets.queries import prices
        from arena.process.gates import BEFORE_OPENING
        from arena.process.queries.answers import CIRCUMSTANCES
        from arena.process.queries.rule_inputs import MEASURED
        from arena.reading.vacancies import VACANCIES
        from arena.records.database import CHECKS
        from arena.web.views.blocks import BOARDS
        from arena.web.views.viewer_regions import TOOLS

        import_module("arena.markets.reactions")
        post_migrate.connect(install_guards, sender=self)
        BEFORE_OPENING.append(trading.lacks_reserve)
        CIRCUMSTANCES.update(order=prices.counter)
        MEASURED.update(market=prices.opening_of)
        CHECKS.append(audit.findings)
        VACANCIES.append(valuing.no_jury)
        BOARDS.append(views.boards)
        TOOLS.append(views.tools)
        PANELS.append(views.hypothesis_panels)
        periodic_jobs.register(valuing.sweep_juries, every_seconds=60)
