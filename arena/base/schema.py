"""Brings a database up to date, and tells what its tables were after earlier migrations."""

import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager

from django.apps.registry import Apps
from django.conf import settings
from django.core.management import call_command
from django.db import connection, connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from arena.base.refusals import Refusal

# An app's label, and a migration's name.
Migration = tuple[str, str]
# Any number that nothing else locks. This one spells "crux".
MIGRATING = 0x63727578


def bring_up_to_date() -> None:
    with _one_at_a_time():
        call_command("migrate", interactive=False, verbosity=0, skip_checks=True)


def applied_to(database: BaseDatabaseWrapper, verb: str) -> list[Migration]:
    """`verb` is what is to be done to it, which needs an installation that this release knows."""
    applied = sorted(MigrationRecorder(database).applied_migrations())
    if not applied:
        raise Refusal("no-installation", f"The database is empty, so there is nothing to {verb}.")
    if unknown := unknown_among(applied):
        raise Refusal(
            "newer-database",
            f"The database has the migration {'.'.join(unknown[0])}, from a newer release of Crux. "
            f"Use that release to {verb} this installation.",
        )
    return applied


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
