from django.apps import AppConfig


class BrowseConfig(AppConfig):
    name = "arena.browse"

    def ready(self) -> None:
        from arena.browse.views.profiles import outcomes_panel
        from arena.people.views.profiles import PANELS

        PANELS.append(outcomes_panel)
