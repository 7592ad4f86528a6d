"""Has PostgreSQL plan a statement once for each connection, which takes two thirds off a small one.

Django's cursors put the values into the statement's text, so each is parsed and planned afresh.
Its `server_side_binding` would change that for every query, and some of the ORM's then fail.
"""

from collections.abc import Sized
from typing import Any

from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created
from django.db.backends.utils import CursorWrapper
from django.dispatch import receiver

# A statement with more is seldom repeated.
VALUES_IN_A_PLAN = 100
PLANS_KEPT = 400


def is_worth_keeping(sql: str, values: Sized) -> bool:
    """With a LIMIT, a plan for any values counts on an early match, and may read a whole table."""
    return len(values) <= VALUES_IN_A_PLAN and not (values and " LIMIT " in sql)


def cursor(connection: BaseDatabaseWrapper) -> CursorWrapper:
    """It sends the values apart, so psycopg can prepare its statements."""
    from psycopg import Cursor  # SQLite's users need not wait for it to load.

    # Django could not log a statement whose values went apart.
    if (driver := connection.connection) is None or connection.queries_logged:
        return connection.cursor()
    usual, driver.cursor_factory = driver.cursor_factory, Cursor
    try:
        return connection.cursor()
    finally:
        driver.cursor_factory = usual


@receiver(connection_created)
def keep_plans_unless_pooled(connection: BaseDatabaseWrapper, **_: Any) -> None:
    """A pooler may send each statement to another server process, so it gives an id of its own."""
    if connection.vendor != "postgresql":
        return
    with connection.cursor() as asking:
        asking.execute("SELECT pg_backend_pid()")
        [serving] = asking.fetchone()
    if serving == (driver := connection.connection).info.backend_pid:
        # From a statement's second use.
        driver.prepare_threshold, driver.prepared_max = 1, PLANS_KEPT
