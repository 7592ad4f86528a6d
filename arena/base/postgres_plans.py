"""Has PostgreSQL plan a statement once for each connection, which takes two thirds off a small one.

Django's cursors put the values into the statement's text, so each is parsed and planned afresh.
"""

from typing import Any
from weakref import WeakSet

from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.utils import CursorWrapper

# A statement with more is seldom repeated.
VALUES_IN_A_PLAN = 100
PLANS_KEPT = 400

_set_up = WeakSet[Any]()


def cursor(connection: BaseDatabaseWrapper) -> CursorWrapper:
    """Django still sees its statements, and raises its own kinds of error."""
    from psycopg import Cursor  # SQLite's users need not wait for it to load.

    connection.close_if_health_check_failed()
    connection.ensure_connection()
    if (driver := connection.connection) not in _set_up:
        # A plan is kept from a statement's second use.
        driver.prepare_threshold = None if _is_pooled(connection) else 1
        driver.prepared_max = PLANS_KEPT
        _set_up.add(driver)
    wrap = connection.make_debug_cursor if connection.queries_logged else connection.make_cursor
    with connection.wrap_database_errors:
        return wrap(Cursor(driver))  # type: ignore[arg-type]


def _is_pooled(connection: BaseDatabaseWrapper) -> bool:
    """A pooler may send each statement to another server process, so it gives an id of its own."""
    driver = connection.connection
    with connection.wrap_database_errors:
        [serving] = driver.execute("SELECT pg_backend_pid()").fetchone()
    return bool(serving != driver.info.backend_pid)
