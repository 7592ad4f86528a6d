"""What a database needs that migrations cannot give it."""

from collections.abc import Callable
from typing import Any

from django.apps import apps as current
from django.apps.registry import Apps

from arena.base import append_only, fulltext
from arena.base.hooks import Hook

# Each runs after every migrate that leaves the tables as the models have them. So it can use the
# real models and actions, and must do nothing if its work is done.
AFTER_MIGRATE = Hook[Callable[[], None]]([fulltext.index_earlier_rows])


def finish_migrating(using: str, apps: Apps = current, **_: Any) -> None:
    append_only.install_guards(using)
    fulltext.install_indexes(using)
    if _columns(apps) >= _columns(current):
        for finish in AFTER_MIGRATE:
            finish()


def _columns(registry: Apps) -> set[tuple[str, str | None]]:
    tables = (model._meta for model in registry.get_models())
    return {(table.db_table, field.column) for table in tables for field in table.fields}
