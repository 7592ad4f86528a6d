"""Makes an empty database into one that held the same rows, in this release or an earlier one."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from django.apps.registry import Apps
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.core.management.commands import migrate
from django.db import DataError, IntegrityError, connection
from django.db.migrations.recorder import MigrationRecorder

from arena.base.refusals import Refusal
from arena.base.schema import Migration
from arena.base.text import one_line


@contextmanager
def as_it_was(applied: Iterable[Migration], registry: Apps) -> Iterator[None]:
    """Inside, the tables are there to be filled. Keys are checked and indexes built afterwards."""
    recorder = MigrationRecorder(connection)
    with connection.schema_editor() as editor:
        for model in registry.get_models():
            if model._meta.managed and not model._meta.proxy:
                editor.create_model(model)
        editor.create_model(recorder.Migration)
        call_command("createcachetable", verbosity=0)
        recorder.migration_qs.bulk_create(
            recorder.Migration(app=app, name=name) for app, name in applied
        )
        yield


def migrate_the_rest() -> None:
    """Which also makes the triggers and the indexes of words."""
    call_command(_Migrate(), interactive=False, verbosity=0, skip_checks=True)


@contextmanager
def naming(what: str, consequence: str) -> Iterator[None]:
    try:
        yield
    except (DataError, IntegrityError, TypeError, ValueError, ValidationError) as error:
        cause = one_line(str(error)).rstrip(".")
        raise Refusal("unloadable", f"Cannot load {what}: {cause}. {consequence}") from error


class _Migrate(migrate.Command):
    def migration_progress_callback(self, action: str, *args: Any, **kwargs: Any) -> None:
        """All run in one transaction, and PostgreSQL alters no table that has checks pending."""
        if action == "apply_success" and connection.vendor == "postgresql":
            connection.check_constraints()
