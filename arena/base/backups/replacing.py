"""Puts a new database in the place of the old one, all at once or not at all."""

import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.db import connection, transaction

from arena.base import whole_files


def holds_data() -> bool:
    """SQLite's file is not opened, since it may be damaged beyond that."""
    if connection.vendor == "postgresql":
        return bool(_our_tables())
    database: Path = settings.DATA_FOLDER.database
    return database.exists() and database.stat().st_size > 0


def emptied() -> AbstractContextManager[None]:
    """Inside, the database is empty. What is put in it counts only if nothing is raised."""
    return _in_one_transaction() if connection.vendor == "postgresql" else _in_another_file()


@contextmanager
def _in_one_transaction() -> Iterator[None]:
    with transaction.atomic():
        if tables := ", ".join(map(connection.ops.quote_name, _our_tables())):
            with connection.cursor() as cursor:
                cursor.execute(f"DROP TABLE {tables} CASCADE")
        yield


def _our_tables() -> list[str]:
    """By their names, so as to find those of other releases, and leave an operator's own."""
    labels = ("django", "crux", *(app.label for app in apps.get_app_configs()))
    prefixes = tuple(f"{label}_" for label in labels)
    today = connection.introspection.django_table_names()
    tables = connection.introspection.table_names()
    return [table for table in tables if table in today or table.startswith(prefixes)]


@contextmanager
def _in_another_file() -> Iterator[None]:
    database: Path = settings.DATA_FOLDER.database
    new = database.with_suffix(whole_files.UNFINISHED)
    _delete(new, *_companions(new))  # Those of a restore that was killed.
    try:
        with _connected_to(new):
            yield
            # Closing would do this too, but would not say if the disk were full.
            with connection.cursor() as cursor:
                cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        _fold_in_the_log(database)
        whole_files.move(new, database)
        _delete(settings.DATA_FOLDER.moved_mark)
    finally:
        _delete(new, *_companions(new))


@contextmanager
def _connected_to(database: Path) -> Iterator[None]:
    usual = connection.settings_dict["NAME"]
    connection.close()
    connection.settings_dict["NAME"] = database
    try:
        yield
    finally:
        connection.close()
        connection.settings_dict["NAME"] = usual


def _fold_in_the_log(database: Path) -> None:
    """SQLite would replay the log of a crashed server into the new file."""
    if database.exists():
        with suppress(sqlite3.Error), closing(sqlite3.connect(database)) as old:
            old.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    _delete(*_companions(database))


def _companions(database: Path) -> list[Path]:
    return [Path(f"{database}-{ending}") for ending in ("wal", "shm", "journal")]


def _delete(*paths: Path) -> None:
    for path in paths:
        path.unlink(missing_ok=True)
