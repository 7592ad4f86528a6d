from django.apps import AppConfig, apps
from django.db.models.signals import post_migrate


class ReadingConfig(AppConfig):
    name = "arena.reading"

    def ready(self) -> None:
        from arena.base.fulltext import TEXTS, index_earlier_rows, install_indexes
        from arena.process.models import Index
        from arena.reading.indexing import spectators_text

        process = apps.get_app_config("process")
        post_migrate.connect(install_indexes, sender=process)
        post_migrate.connect(index_earlier_rows, sender=process)
        TEXTS[Index] = lambda index: spectators_text(index.arena)
