"""Makes a new database's tables straight from the models, and brings an old one up to date.

Replaying the migrations gives the same tables, but Django then takes time in proportion to the
square of the number of models, which is most of a first start.
"""

import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager

from django.apps import apps
from django.apps.registry import Apps
from django.conf import settings
from django.core.management import call_command
from django.db import connection, connections
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

# An app's label, and a migration's name.
Migration = tuple[str, str]
# Any number that nothing else locks. This one spells "crux".
MIGRATING = 0x63727578


def bring_up_to_date() -> None:
    with _one_at_a_time():
        create_if_empty()
        call_command("migrate", interactive=False, verbosity=0, skip_checks=True)


def create_if_empty() -> None:
    if not connection.introspection.table_names():
        with creating(apps, MigrationLoader(None).graph.nodes):
            pass


@contextmanager
def creating(registry: Apps, applied: Iterable[Migration]) -> Iterator[None]:
    """In one transaction. Inside, the tables exist, and foreign keys are not yet checked."""
    recorder = MigrationRecorder(connection)
    with connection.schema_editor() as editor:
        for model in registry.get_models():
            if model._meta.can_migrate(connection):
                editor.create_model(model)
        editor.create_model(recorder.Migration)
        call_command("createcachetable", verbosity=0)
        recorder.migration_qs.bulk_create(
            recorder.Migration(app=app, name=name) for app, name in applied
        )
        yield


def unknown_among(applied: Iterable[Migration]) -> list[Migration]:
    """Those that only a later release has."""
    known = MigrationLoader(None).disk_migrations
    replaced = {tuple(old) for migration in known.values() for old in migration.replaces}
    return sorted(set(applied) - known.keys() - replaced)


def models_after(applied: Iterable[Migration]) -> Apps:
    """The models as they were when just these migrations had been applied."""
    loader, done = MigrationLoader(None), set(applied)
    squashes = {key: set(squash.replaces) for key, squash in loader.replacements.items()}
    done |= {key for key, replaced in squashes.items() if replaced <= done}
    if any(key not in done and replaced & done for key, replaced in squashes.items()):
        loader = MigrationLoader(None, replace_migrations=False)
    if done >= loader.graph.nodes.keys():
        return apps
    return loader.project_state(sorted(done & loader.graph.nodes.keys())).apps


@contextmanager
def _one_at_a_time() -> Iterator[None]:
    """Every process of a cluster may start at once."""
    if connection.vendor != "postgresql":
        with settings.DATA_FOLDER.starting():
            yield
        return
    # A pooler would hand a session's lock on to others, so this is a transaction's, on a
    # connection of its own. Those who wait hold none, or they could use up the pool.
    with closing(connections.create_connection(connection.alias)) as holder:
        holder.set_autocommit(False)
        with holder.cursor() as cursor:
            while True:
                cursor.execute("SELECT pg_try_advisory_xact_lock(%s)", [MIGRATING])
                if cursor.fetchone()[0]:
                    break
                holder.rollback()
                time.sleep(0.2)
            cursor.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
        try:
            yield
        finally:
            connection.close()
