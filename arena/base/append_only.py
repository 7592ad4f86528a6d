"""Tables whose rows the database itself refuses to change or delete."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.apps import apps
from django.db import DEFAULT_DB_ALIAS, connections, models, transaction
from django.db.backends.base.base import BaseDatabaseWrapper

REFUSE_FUNCTION = """
CREATE OR REPLACE FUNCTION crux_append_only() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION USING
        MESSAGE = TG_TABLE_NAME || ' is append-only', ERRCODE = 'integrity_constraint_violation';
END $$
"""


class AppendOnly(models.Model):
    class Meta:
        abstract = True


def install_guards(using: str = DEFAULT_DB_ALIAS) -> None:
    """Runs after every migrate, since SQLite drops triggers when it rebuilds a table."""
    connection = connections[using]
    missing = missing_guards(using)
    with connection.cursor() as cursor:
        if missing and connection.vendor == "postgresql":
            cursor.execute(REFUSE_FUNCTION)
        for table, verb in missing:
            cursor.execute(_create(connection, table, verb))


@contextmanager
def updatable(model: type[models.Model]) -> Iterator[None]:
    """Lets rows of this one table be changed, within a transaction. None can be deleted."""
    connection, table = connections[DEFAULT_DB_ALIAS], model._meta.db_table
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(_drop(connection, table, "update"))
        yield
        cursor.execute(_create(connection, table, "update"))


def lift_guards(using: str = DEFAULT_DB_ALIAS) -> None:
    """All of them, for a database that is about to be thrown away."""
    connection = connections[using]
    with connection.cursor() as cursor:
        for table, verb in _guards(connection):
            cursor.execute(_drop(connection, table, verb))


def missing_guards(using: str = DEFAULT_DB_ALIAS) -> list[tuple[str, str]]:
    """Each (table, verb) that the database would not refuse."""
    connection = connections[using]
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("SELECT tgname FROM pg_trigger WHERE tgenabled <> 'D'")
        else:
            cursor.execute("SELECT name FROM sqlite_master WHERE type = 'trigger'")
        present = {name for (name,) in cursor.fetchall()}
    return [guard for guard in _guards(connection) if _name(*guard) not in present]


def _guards(connection: BaseDatabaseWrapper) -> list[tuple[str, str]]:
    verbs = ["update", "delete", *(["truncate"] if connection.vendor == "postgresql" else [])]
    existing = connection.introspection.table_names()
    tables = [model._meta.db_table for model in apps.get_models() if issubclass(model, AppendOnly)]
    return [(table, verb) for table in tables if table in existing for verb in verbs]


def _name(table: str, verb: str) -> str:
    return f"{table}_no_{verb}"


def _drop(connection: BaseDatabaseWrapper, table: str, verb: str) -> str:
    on = f" ON {table}" if connection.vendor == "postgresql" else ""
    return f"DROP TRIGGER IF EXISTS {_name(table, verb)}{on}"


def _create(connection: BaseDatabaseWrapper, table: str, verb: str) -> str:
    head = f"TRIGGER {_name(table, verb)} BEFORE {verb.upper()} ON {table}"
    if connection.vendor == "postgresql":
        each = "STATEMENT" if verb == "truncate" else "ROW"
        return f"CREATE OR REPLACE {head} FOR EACH {each} EXECUTE FUNCTION crux_append_only()"
    return f"CREATE {head} BEGIN SELECT RAISE(ABORT, '{table} is append-only'); END"
