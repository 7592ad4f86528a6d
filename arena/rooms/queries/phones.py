"""The one thing that a person's phone shows."""

from dataclasses import dataclass, field
from typing import Any

from arena.arguments.fields.choices import OfferedStatement, OnOffer
from arena.arguments.models import Upvote
from arena.arguments.queries.offering import offered, readable_claims
from arena.engine import AUDIENCE, Access, Phase, hooks, spec
from arena.methods.arguments import PointStatus
from arena.rooms.access import own_seats, takes_notes
from arena.rooms.models import NotedLine
from arena.rooms.queries.lines import HeardLine, every_line, own_letters, why_not_confirm

# The types of field that a phone has a card for.
ASKED_ON_A_PHONE = ("scale", "marked_points", "crux_ratings", "nominations")
# The cards that wait for an answer.
ASKING = (*ASKED_ON_A_PHONE, "elsewhere", "confirm")


@dataclass(frozen=True)
class PhoneCard:
    # It names the template.
    kind: str
    phase: Phase | None = None
    offered: tuple[OfferedStatement, ...] = ()
    # What they have answered, or None if they have not.
    given: dict[str, Any] | None = None
    # For a line that waits for them: itself, and what it answers.
    lines: list[HeardLine] = field(default_factory=list)


def to_mark(access: Access, phase: Phase) -> OnOffer:
    standing = (one for one in readable_claims(access) if one.status != PointStatus.WITHDRAWN)
    return OnOffer(statements=tuple(offered(access, one) for one in standing))


def card_for(access: Access) -> PhoneCard:
    if access.arena.is_over:
        return PhoneCard("over")
    phase, roles = access.state.phase, {seat.role for seat in own_seats(access)}
    is_at_front = roles != {AUDIENCE}
    if phase and not spec.has_points(phase):
        if not (roles - {AUDIENCE} if is_at_front else roles) & set(phase.who):
            return PhoneCard("waiting" if is_at_front else "questions")
        return _asking(access, phase)
    if not is_at_front:
        return PhoneCard("questions")
    if lines := _to_confirm(access):
        return PhoneCard("confirm", lines=lines)
    return PhoneCard("notes" if own_letters(access) or takes_notes(access) else "waiting")


def _asking(access: Access, phase: Phase) -> PhoneCard:
    asked, *others = phase.fields
    if others or asked.type not in ASKED_ON_A_PHONE or phase.over != "arena":
        return PhoneCard("elsewhere", phase)
    now = on_offer_in(access, phase)
    own = access.arena.contributions.counted().filter(
        stage=access.state.stage, author=access.person
    )
    given = own.values_list("values", flat=True).last()
    if (given is not None and phase.is_permanent) or has_nothing_to_mark(phase, now):
        return PhoneCard("waiting", given=given)
    return PhoneCard(asked.type, phase, now.statements, given)


def on_offer_in(access: Access, phase: Phase) -> OnOffer:
    asked = phase.fields[0]
    found: OnOffer = hooks.FIELD_STATES[asked.type](access, phase) if asked.is_timely else OnOffer()
    return found


def has_nothing_to_mark(phase: Phase, now: OnOffer) -> bool:
    return phase.fields[0].type == "marked_points" and not now.statements


def _to_confirm(access: Access) -> list[HeardLine]:
    for line in NotedLine.objects.filter(room=access.arena.pk, speaker__in=own_letters(access)):
        if why_not_confirm(access, line) is None:
            every = every_line(access)
            return [every[id] for id in (line.key, line.to) if id in every]
    return []


def voted_for(access: Access) -> list[str]:
    given = Upvote.objects.filter(question__arena=access.arena, person=access.person)
    return [thread["label"] for thread in given.values_list("question__thread", flat=True)]
