from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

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
