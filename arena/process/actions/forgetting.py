"""Has each process let go of erased words, whichever process erased them."""

from django.db import connection

from arena.base import caches
from arena.process.models import Tombstone

_last_seen: tuple[int, str] | None = None


def forget_erased() -> None:
    global _last_seen
    erasures = Tombstone.objects.filter(erased=True).order_by("pk")
    last = erasures.values_list("pk", "arena__blinding_seed").last()
    if last and last != _last_seen:
        caches.clear_all()
        if _empty_the_log():
            _last_seen = last


def _empty_the_log() -> bool:
    """SQLite's write-ahead log holds pages as they were. False if a reader is in the way."""
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        return True
    with connection.cursor() as cursor:
        cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        return not cursor.fetchone()[0]
