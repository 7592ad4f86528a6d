"""Moves an installation's rows from SQLite to PostgreSQL, as a backup and a restore would.

The uploads and the key are in the data folder on either database, and stay there. SQLite is only
read, and PostgreSQL is written in one transaction, so a move that is cut short changes nothing.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from typing import Any

from django.apps.registry import Apps
from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, ProgrammingError, connection, connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.utils import ConnectionHandler

from arena.base import schema
from arena.base.backups import rebuilding, tables
from arena.base.refusals import Refusal
from arena.base.text import count, listing, one_line

SOURCE = "moving"
UNCHANGED = "Nothing was moved."
# Progress is told at each tenth of the rows, and never further apart than this.
ROWS_BETWEEN_REPORTS = 50_000
Tell = Callable[[str], None]


def move(tell: Tell) -> int:
    """Returns the number of rows."""
    folder = settings.DATA_FOLDER
    _require_both_ends()
    with folder.in_use(alone=True), _sqlite() as source:
        _require_empty_target()
        try:
            with transaction.atomic(), _unchanging(source):
                rows = _copy(source, tell)
        except ProgrammingError as error:  # Such as a user who may not create tables.
            cause = one_line(str(error).partition("\n")[0])
            raise Refusal("unusable-target", f"PostgreSQL said: {cause}. {UNCHANGED}") from error
        folder.mark_as_moved()
    return rows


def _require_both_ends() -> None:
    folder = settings.DATA_FOLDER
    if connection.vendor != "postgresql":
        raise Refusal(
            "no-target",
            "Set CRUX_DATABASE_URL to an empty PostgreSQL database, as the server will have it.",
        )
    found = {
        "SQLite database": folder.database.is_file(),
        "secret key": settings.GIVEN_SECRET_KEY or folder.secret_key(),
    }
    if lacking := [what for what, is_there in found.items() if not is_there]:
        raise Refusal(
            "no-installation",
            f"There is no {lacking[0]} in {folder.path}. Set CRUX_DATA_DIR as the server has it.",
        )


def _require_empty_target() -> None:
    name = connection.settings_dict["NAME"]
    if held := connection.introspection.table_names(include_views=True):
        raise Refusal(
            "holds-data",
            f"The PostgreSQL database {name} is not empty: it has {count(len(held), 'table')}, "
            f"such as {held[0]}. Move to a new one, before any server has started on it.",
        )
    if (encoding := _value(connection, "SHOW server_encoding")) != "UTF8":
        raise Refusal(
            "unusable-target",
            f"The PostgreSQL database {name} is encoded as {encoding}. Make one with "
            "`createdb --encoding UTF8 --template template0`.",
        )


@contextmanager
def _sqlite() -> Iterator[BaseDatabaseWrapper]:
    """Read-only, so that even the log of a server that crashed is read where it lies."""
    address = f"{settings.DATA_FOLDER.database.as_uri()}?mode=ro"
    described = {"ENGINE": "django.db.backends.sqlite3", "NAME": address}
    with closing(ConnectionHandler({DEFAULT_DB_ALIAS: {}, SOURCE: described})[SOURCE]) as source:
        connections[SOURCE] = source
        try:
            yield source
        finally:
            del connections[SOURCE]


@contextmanager
def _unchanging(source: BaseDatabaseWrapper) -> Iterator[None]:
    """A command such as `crux reset-link` writes without the lock that servers hold."""
    before = _value(source, "PRAGMA data_version")
    with transaction.atomic(using=SOURCE):
        yield
    if _value(source, "PRAGMA data_version") != before:
        message = f"Something wrote to the SQLite database meanwhile. {UNCHANGED} Run this again."
        raise Refusal("in-use", message)


def _copy(source: BaseDatabaseWrapper, tell: Tell) -> int:
    applied = schema.applied_to(source, "move")
    registry = schema.models_after(applied)
    models = tables.models_by_table(registry)
    described = {name: tables.described(model, SOURCE) for name, model in models.items()}
    progress = MoveProgress(sum(table.rows for table in described.values()), tell)
    if others := _other_tables(source, registry):
        tell(f"Left behind, as no part of Crux: {listing(others)}.")
    tell(f"Copying {count(progress.total, 'row')} in {count(len(models), 'table')}.")
    with rebuilding.naming("the database", UNCHANGED), rebuilding.as_it_was(applied, registry):
        for name, model in models.items():
            lines = progress.counting(tables.lines_of(model, SOURCE))
            with rebuilding.naming(f"the table {name}", UNCHANGED):
                tables.load(model, described[name], lines)
        _copy_cache(source)
        tell("Checking keys and building indexes.")
    _analyze(models)
    tell("Bringing the tables up to date, with their triggers and the search index.")
    rebuilding.migrate_the_rest()
    return progress.total


def _other_tables(source: BaseDatabaseWrapper, registry: Apps) -> list[str]:
    ours = {*tables.models_by_table(registry), _cache_table(), "django_migrations"}
    indexes = ("sqlite_", *(f"{name}_words" for name in ours))
    names = source.introspection.table_names()
    return [name for name in names if name not in ours and not name.startswith(indexes)]


def _cache_table() -> str:
    configured: dict[str, Any] = settings.CACHES
    return str(configured["default"]["LOCATION"])


def _copy_cache(source: BaseDatabaseWrapper) -> None:
    """It has no model, and holds the counts of failed sign-ins."""
    if (table := _cache_table()) not in source.introspection.table_names():
        return
    with source.cursor() as old, connection.cursor() as new:
        old.execute(f"SELECT cache_key, value, expires FROM {table}")
        while rows := old.fetchmany(tables.ROWS_AT_ONCE):
            new.executemany(
                f"INSERT INTO {table} (cache_key, value, expires) VALUES (%s, %s, %s)", rows
            )


def _analyze(names: Iterable[str]) -> None:
    """Or the first queries would be planned as if for empty tables."""
    with connection.cursor() as cursor:
        cursor.execute(f"ANALYZE {', '.join(map(connection.ops.quote_name, names))}")


def _value(database: BaseDatabaseWrapper, statement: str) -> Any:
    with database.cursor() as cursor:
        cursor.execute(statement)
        return cursor.fetchone()[0]


class MoveProgress:
    def __init__(self, total: int, tell: Tell) -> None:
        self.total, self.tell, self.done = total, tell, 0
        self.step = min(max(total // 10, 1_000), ROWS_BETWEEN_REPORTS)

    def counting(self, lines: Iterable[bytes]) -> Iterator[bytes]:
        for line in lines:
            yield line
            self.done += 1
            if self.done % self.step == 0 or self.done == self.total:
                self.tell(f"{self.done:,} of {count(self.total, 'row')}")
