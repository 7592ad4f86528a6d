"""Whether a worker is running, and for how long none has."""

from datetime import datetime, timedelta

from arena.base import clock
from arena.base.models import Pulse

EVERY_SECONDS = 10
# Past the first, officers are warned. Past the second, a deadline pauses its arena.
LATELY = timedelta(minutes=2)
LONG = timedelta(minutes=15)


def beat() -> None:
    Pulse.objects.update_or_create(pk=1, defaults={"at": clock.now()})


def last() -> datetime | None:
    return Pulse.objects.values_list("at", flat=True).first()


def is_recent(moment: datetime | None) -> bool:
    return moment is not None and clock.now() - moment <= LATELY


def long_down_since() -> datetime | None:
    moment = last()
    return moment if moment and clock.now() - moment > LONG else None
