from importlib import import_module

from django.apps import AppConfig
from django.db.models.signals import post_migrate


class GovernanceConfig(AppConfig):
    name = "governance"

    def ready(self) -> None:
        from arena.base import periodic_jobs
        from arena.base.append_only import install_guards
        from arena.browse.queries.search import FINDERS
        from arena.knowledge.actions.hypotheses import GATES
        from arena.knowledge.views.hypotheses import OFFERS
        from arena.ledger import books
        from arena.process.gates import BEFORE_OPENING
        from arena.reading.vacancies import VACANCIES
        from arena.reading.waiting import SOURCES
        from arena.records.database import CHECKS
        from arena.setup.actions.mechanisms import REFERRALS
        from arena.web.views.viewer_regions import PANELS
        from governance.actions import appeals, debts, gates, journal, proposals
        from governance.queries.duties import duties, no_steward
        from governance.queries.search import find_proposals
        from governance.views.knowledge import offers
        from governance.views.panels import arena_panel

        import_module("governance.reactions")
        post_migrate.connect(install_guards, sender=self)
        post_migrate.connect(gates.install_first_gates, sender=self)
        GATES.append(gates.before_promotion)
        OFFERS.append(offers)
        REFERRALS.append(proposals.refer)
        BEFORE_OPENING.append(gates.before_opening)
        CHECKS.extend([books.findings, journal.findings])
        SOURCES.append(duties)
        FINDERS.append(find_proposals)
        PANELS.append(arena_panel)
        periodic_jobs.register(proposals.sweep_proposals, every_seconds=5)
        periodic_jobs.register(appeals.sweep_appeals, every_seconds=5)
        periodic_jobs.register(debts.collect_debts)
        VACANCIES.append(no_steward)
