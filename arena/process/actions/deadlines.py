"""What the clock does when nobody is there."""

import logging

from django.db import transaction

from arena.base import clock
from arena.base.long_work import computes_unlocked
from arena.process.actions.acting import lock
from arena.process.actions.progress import settle
from arena.process.models import Arena

logger = logging.getLogger(__name__)


def enforce_deadlines() -> None:
    """One arena that fails does not hold up the others."""
    for arena in list(Arena.objects.filter(due_at__lte=clock.now()).values_list("pk", flat=True)):
        try:
            _settle(arena)
        except Exception:
            logger.exception("The deadline of arena %s failed, and will be tried again.", arena)


@computes_unlocked
@transaction.atomic
def _settle(arena: int) -> None:
    settle(lock(arena))
