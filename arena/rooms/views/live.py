"""What a room's sockets are sent: regions that are the same for all, and a `step`.

A page whose step has changed fetches itself again. So a vote redraws one list for the whole hall,
and an answer to a poll changes one count, on the big screen and the remote.
"""

from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.template.loader import render_to_string

from arena.engine import Access
from arena.rooms import access as policy
from arena.rooms.models import HeldQuestion
from arena.rooms.queries import now
from arena.rooms.queries.lines import heard
from arena.web.live.shared_views import SharedView
from arena.web.views.blocks import fingerprint

MOST_LISTED = 30


def as_the_audience(access: Access) -> Access:
    return Access(AnonymousUser(), access.arena, access.state)


def for_the_audience(access: Access) -> dict[str, Any]:
    room, clock = now.room_of(access), now.clock_of(access)
    listed = [] if now.is_poll(access) else _listed(now.questions_in(access, room))
    return {
        "step": fingerprint([clock.stage, access.arena.status, room.is_revealed]),
        "regions": {"clock": _clock(clock), "questions": _drawn("question_list", questions=listed)},
    }


def _listed(questions: list[now.RoomQuestion]) -> list[now.RoomQuestion]:
    """The most wanted, and then the newest, which would otherwise never get a vote."""
    top, rest = questions[: MOST_LISTED // 2], questions[MOST_LISTED // 2 :]
    return top + sorted(rest, key=lambda one: -int(one.label[1:]))[: MOST_LISTED // 2]


def for_the_front(access: Access) -> dict[str, Any]:
    room, clock, turnout = now.room_of(access), now.clock_of(access), now.turnout(access)
    held = HeldQuestion.objects.filter(room=room).values_list("key", flat=True)
    said = [] if now.is_poll(access) else [heard(access), now.questions_in(access, room), [*held]]
    settings = (room.code, room.is_locked, room.screens_questions, room.shown_question)
    phones = [] if now.is_poll(access) else now.without_phones(access)
    state = [phones, clock, access.arena.status, room.is_revealed, settings, said]
    return {
        # The seed keeps the code from being worked out by someone who has since been shut out.
        "step": fingerprint([access.arena.blinding_seed, state]),
        "regions": {"clock": _clock(clock), "turnout": _drawn("turnout", turnout=turnout)},
    }


def _clock(clock: now.RoomClock) -> str:
    return _drawn("clock", clock=clock)


def _drawn(name: str, **context: object) -> str:
    return render_to_string(f"rooms/{name}.html", context)


VIEWS = {
    "audience": SharedView(lambda access: access.procedure.in_room, for_the_audience),
    "front": SharedView(
        lambda access: access.procedure.in_room and policy.is_at_the_front(access), for_the_front
    ),
}
