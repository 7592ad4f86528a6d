"""Limits how often one account writes. The count is in the database, which all processes share.

Two requests at the same instant may count as one, so that neither waits for the other.
"""

from django.core.cache import cache

from arena.base import clock, text
from arena.base.refusals import Refusal

MOST_WRITES = 6000
WINDOW_MINUTES = 10


def count_write(account: int) -> None:
    key, now = f"writes:{account}", clock.now().timestamp()
    ends, writes = cache.get(key, (0, 0))
    if now >= ends:
        ends, writes = now + 60 * WINDOW_MINUTES, 0
    if writes >= MOST_WRITES:
        wait = text.count(int(ends - now) or 1, "second")
        limit = f"{MOST_WRITES:,} writes in {WINDOW_MINUTES} minutes"
        raise Refusal("too-many", f"An account can make {limit}. Try again in {wait}.")
    cache.set(key, (ends, writes + 1), 60 * WINDOW_MINUTES)
