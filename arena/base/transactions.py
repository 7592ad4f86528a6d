from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, transaction

from arena.base.refusals import Blocked


@contextmanager
def all_or_nothing() -> Iterator[None]:
    """A transaction which commits, and then refuses, if what it holds is `Blocked`."""
    blocked = None
    with transaction.atomic():
        try:
            yield
        except Blocked as refusal:
            blocked = refusal
    if blocked:
        raise blocked


@contextmanager
def snapshot() -> Iterator[None]:
    """Every read sees the database as the first one did, and no writer waits."""
    if connection.in_atomic_block:  # The caller has chosen how it is isolated.
        yield
        return
    if connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("BEGIN DEFERRED")  # `atomic` would take the writers' lock.
        try:
            yield
        finally:
            connection.rollback()
