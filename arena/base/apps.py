from django.apps import AppConfig
from django.conf import settings
from django.db.models.signals import post_migrate
from django.utils.module_loading import autodiscover_modules


class BaseConfig(AppConfig):
    name = "arena.base"

    def ready(self) -> None:
        from arena.base.after_migrate import finish_migrating

        post_migrate.connect(finish_migrating, sender=self)
        if settings.LOADS_PLUGINS:
            autodiscover_modules("plugin")
