"""Tells those who still owe a turn that its deadline is near."""

from collections import defaultdict
from datetime import timedelta

from arena.base import clock
from arena.engine import Arena, Seat, Turn
from arena.notices.actions import notify
from arena.notices.models import Notice

# Near is a day before, or for a shorter phase, its last quarter.
DAY = timedelta(days=1)


def remind_of_deadlines() -> None:
    now = clock.now()
    owed = Turn.objects.filter(
        state=Turn.State.OPEN,
        due_at__range=(now, now + DAY),
        seat__state=Seat.State.ACCEPTED,
        stage__arena__status=Arena.Status.RUNNING,
    )
    near = defaultdict(list)
    for turn in owed.select_related("stage", "seat__holder"):
        if turn.due_at - now <= (turn.due_at - turn.stage.opened_at) / 4:
            near[turn.stage, turn.due_at].append(turn.seat.holder)
    for (stage, due_at), people in near.items():
        arena = stage.arena
        notify(
            people,
            arena,
            Notice.Kind.DEADLINE,
            f"Your deadline is near: {stage.title(arena.procedure)}",
            path=arena.address_for(stage.phase),
            once=f"near-{stage.number}-{due_at.timestamp():.0f}",
            stage=stage,
        )
