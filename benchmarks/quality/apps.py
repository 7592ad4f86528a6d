from importlib import import_module

from django.apps import AppConfig


class QualityConfig(AppConfig):
    name = "benchmarks.quality"

    def ready(self) -> None:
        from arena.people.views import profiles
        from arena.process.queries.answers import CIRCUMSTANCES
        from arena.process.queries.rule_inputs import MEASURED
        from arena.web.views import viewer_regions
        from benchmarks.quality import views
        from benchmarks.quality.queries import material

        import_module("benchmarks.quality.fields")
        import_module("benchmarks.quality.reactions")
        CIRCUMSTANCES.update(turn_marks=material.turns_to_read)
        MEASURED.update(debate_quality=material.measured)
        viewer_regions.PANELS.append(views.arena_panel)
        profiles.PANELS.append(views.profile_panel)
