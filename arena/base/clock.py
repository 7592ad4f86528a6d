"""The time as actions read it. Scripted arenas set it, so that their history looks lived."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import datetime

from django.utils import timezone

_scripted: ContextVar[datetime | None] = ContextVar("scripted time", default=None)


def now() -> datetime:
    return _scripted.get() or timezone.now()


@contextmanager
def set_to(moment: datetime) -> Iterator[None]:
    token = _scripted.set(moment)
    try:
        yield
    finally:
        _scripted.reset(token)
