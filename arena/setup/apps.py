from django.apps import AppConfig, apps
from django.db.models.signals import post_migrate


class SetupConfig(AppConfig):
    name = "arena.setup"

    def ready(self) -> None:
        from arena.setup.actions.mechanisms import install_built_in

        post_migrate.connect(install_built_in, sender=apps.get_app_config("process"))
