from importlib import import_module

from django.apps import AppConfig
from django.db.models.signals import post_migrate


class ChallengesConfig(AppConfig):
    name = "arena.challenges"

    def ready(self) -> None:
        from arena.base.append_only import install_guards
        from arena.challenges import audit, queries, views
        from arena.process.queries.answers import CIRCUMSTANCES
        from arena.process.queries.rule_inputs import MEASURED
        from arena.records.database import CHECKS
        from arena.web.views.blocks import BOARDS

        import_module("arena.challenges.reactions")
        post_migrate.connect(install_guards, sender=self)
        CIRCUMSTANCES.update(
            pledge=queries.purse,
            answer_key=queries.bench,
            predictions=queries.bench,
            comparisons=queries.matchups,
        )
        MEASURED.update(held_out=queries.hidden_scores, swiss=queries.rounds_played)
        CHECKS.append(audit.findings)
        BOARDS.append(views.boards)
