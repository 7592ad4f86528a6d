"""The buttons of the chair's remote."""

from collections.abc import Callable
from dataclasses import dataclass

from django.db import transaction

from arena.base.refusals import Invalid, Refusal
from arena.base.text import listing
from arena.engine import (
    AUDIENCE,
    Arena,
    Comment,
    Turn,
    acting,
    chairing,
    facts,
    let_in,
    record,
    seating,
    turns,
)
from arena.people.models import User
from arena.rooms.access import in_a_room
from arena.rooms.actions import questions
from arena.rooms.actions.recording import RoomChanged
from arena.rooms.models import Room, new_code
from arena.setup.actions.proposing import open_arena

# A clerk must give a reason for what the chair may simply do.
FROM_THE_REMOTE = "From the room’s remote."


@dataclass(frozen=True)
class Press:
    actor: User
    arena: Arena
    # The number of the stage that they were looking at, so that a second tap skips nothing.
    stage: int
    # The label or key of a question, or the key of a seat.
    target: str


def press(*, actor: User, arena: Arena, button: str, stage: int = 0, target: str = "") -> None:
    access = in_a_room(let_in(actor, arena))
    access.require(access.permissions.why_not_clerk())
    if button not in BUTTONS:
        raise Invalid("button", f"Choose {listing(BUTTONS, 'or')}.")
    BUTTONS[button](Press(actor, arena, stage, target))


def _next(it: Press) -> None:
    if not it.stage:
        open_arena(actor=it.actor, arena=it.arena, override="The room is ready.")
    elif chairing.advance(actor=it.actor, arena=it.arena, stage=it.stage, reason=FROM_THE_REMOTE):
        raise Refusal("needs-consent", "You argue here, so the other side has its whole time.")


@transaction.atomic
def _reveal(it: Press) -> None:
    """During the last phase, it closes that first."""
    state = let_in(it.actor, it.arena).state
    if state.stage and not state.upcoming:
        _next(it)
    it.arena.refresh_from_db()
    if not it.arena.decided_at:
        raise Refusal("not-over", "There is nothing to reveal until the last phase.")
    _set(it, "revealed the results", is_revealed=True)


def _set(it: Press, deed: str, **values: object) -> None:
    with acting(it.actor, it.arena) as access:
        if Room.objects.filter(pk=it.arena.pk).exclude(**values).update(**values):
            record(access.arena, RoomChanged(deed), by=it.actor)


def _remove(it: Press) -> None:
    """Their questions leave the lists, and their answers are neither shown nor counted."""
    with acting(it.actor, it.arena) as access:
        access.require(access.permissions.why_not_keep_time())
        arena, seat = access.arena, access.state.seat(it.target)
        if seat.role != AUDIENCE or seat.holder is None:
            raise Invalid("target", "Only one of the audience can be removed from here.")
        room = Room.objects.get(pk=arena.pk)
        asked = arena.comments.filter(kind=Comment.Kind.QUESTION, author=seat.holder)
        questions.hide(room, [one.thread["label"] for one in asked])
        room.held_questions.filter(author=seat.holder).delete()
        for turn in seat.turns.select_related("stage"):
            turns.take_out(arena, turn.stage, [turn], Turn.State.STRUCK)
        seating.end(arena, seat)
        record(arena, facts.SeatEnded(AUDIENCE, seat.holder_id, FROM_THE_REMOTE), by=it.actor)


def _on_question(action: Callable[..., None]) -> Callable[[Press], None]:
    return lambda it: action(actor=it.actor, arena=it.arena, question=it.target)


BUTTONS: dict[str, Callable[[Press], None]] = {
    "next": _next,
    "back": lambda it: chairing.go_back(actor=it.actor, arena=it.arena, stage=it.stage),
    "add-minute": lambda it: chairing.add_time(
        actor=it.actor, arena=it.arena, stage=it.stage, minutes=1, reason=FROM_THE_REMOTE
    ),
    "pause": lambda it: chairing.pause(actor=it.actor, arena=it.arena, reason=FROM_THE_REMOTE),
    "resume": lambda it: chairing.resume(actor=it.actor, arena=it.arena, reason=FROM_THE_REMOTE),
    "reveal": _reveal,
    "show": _on_question(questions.show),
    "put-away": _on_question(questions.put_away),
    "let-through": _on_question(questions.let_through),
    "turn-down": _on_question(questions.turn_down),
    "lock": lambda it: _set(it, "locked the room", is_locked=True),
    "unlock": lambda it: _set(it, "unlocked the room", is_locked=False),
    "screen": lambda it: _set(it, "began to screen questions", screens_questions=True),
    "stop-screening": lambda it: _set(it, "stopped screening questions", screens_questions=False),
    "new-code": lambda it: _set(it, "changed the room’s code", code=new_code()),
    "remove": _remove,
}
