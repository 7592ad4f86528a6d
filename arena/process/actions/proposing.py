"""Starts an arena."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from django.db import transaction

from arena.base import text
from arena.base.digests import random_key
from arena.base.refusals import Invalid, Refusal
from arena.people.access import member
from arena.people.actions import IssuedLink
from arena.people.models import User
from arena.process import facts
from arena.process.actions.progress import settle
from arena.process.actions.record import record
from arena.process.actions.seating import Occupant, fill, new_seat
from arena.process.models import Arena, Item, Mechanism
from arena.process.procedure import Procedure, RubricSet
from arena.process.procedure.files import validate
from arena.process.procedure.roles import Range

MOST_QUESTION = 500
MOST_BACKGROUND = 10_000


@dataclass(frozen=True)
class Proposal:
    """Whatever is left out is as the mechanism has it. Seats that nobody is named for are open."""

    question: str
    audience: str
    seats: Mapping[str, Sequence[Occupant]] = field(default_factory=dict)
    background: str = ""
    items: Sequence[str] = ()
    minutes: Mapping[str, int] = field(default_factory=dict)
    rubric: RubricSet | None = None
    most_rounds: int | None = None
    notice: str = ""
    request_key: str = field(default_factory=random_key)


@transaction.atomic
def propose(
    *, actor: User, mechanism: Mechanism, proposal: Proposal
) -> tuple[Arena, list[IssuedLink]]:
    """The proposer presides. The arena begins by itself once every seat is accepted."""
    User.objects.select_for_update().get(pk=member(actor).pk)  # One proposal of theirs at a time.
    if sent := Arena.objects.filter(proposer=actor, request_key=proposal.request_key).first():
        return sent, []
    if proposal.audience not in Arena.Audience.values:
        raise Invalid("audience", f"Choose {text.listing(Arena.Audience.values, 'or')}.")
    procedure = _tailored(mechanism.procedure, proposal)
    arena = Arena.objects.create(
        mechanism=mechanism,
        rules=procedure.as_json(),
        question=text.checked(
            text.one_line(proposal.question),
            field="question",
            most=MOST_QUESTION,
            missing=f"State the {procedure.words.question.lower()}.",
        ),
        background=text.checked(proposal.background, field="background", most=MOST_BACKGROUND),
        notice=proposal.notice,
        audience=proposal.audience,
        proposer=actor,
        request_key=proposal.request_key,
    )
    items = _items(procedure, proposal) or [arena.question]
    Item.objects.bulk_create(Item(arena=arena, number=n, text=t) for n, t in enumerate(items, 1))
    record(arena, facts.Proposed(arena.terms()), by=actor)
    links = _seat_everyone(actor, arena, proposal)
    settle(arena)
    return arena, links


def _tailored(procedure: Procedure, proposal: Proposal) -> Procedure:
    rules = procedure.as_json()
    if unknown := proposal.minutes.keys() - {phase.key for phase in procedure.phases}:
        raise Invalid("minutes", f"There is no phase called {text.listing(sorted(unknown))}.")
    for phase in rules["phases"]:
        phase["minutes"] = proposal.minutes.get(phase["key"], phase["minutes"])
        if phase["repeat"] and proposal.most_rounds is not None:
            phase["repeat"]["max"] = proposal.most_rounds
    chosen = proposal.rubric
    rules["rubrics"] = [chosen.model_dump(mode="json")] if chosen else rules["rubrics"][:1]
    return validate(rules)


def _items(procedure: Procedure, proposal: Proposal) -> list[str]:
    if procedure.items is None:
        return []
    items = [line for line in map(text.one_line, proposal.items) if line]
    if not procedure.items.min <= len(items) <= procedure.items.max:
        raise Invalid("items", f"Give {_span(procedure.items)}. There are {len(items)}.")
    return [text.checked(item, field="items", most=MOST_QUESTION) for item in items]


def _seat_everyone(actor: User, arena: Arena, proposal: Proposal) -> list[IssuedLink]:
    procedure = arena.procedure
    if unknown := proposal.seats.keys() - {role.key for role in procedure.roles}:
        raise Invalid("seats", f"There is no role called {text.listing(sorted(unknown))}.")
    links = []
    for role in sorted(procedure.roles, key=lambda role: not role.presides):
        occupants = [Occupant(actor)] if role.presides else list(proposal.seats.get(role.key, []))
        if len(occupants) > role.seats.max:
            raise Invalid(f"seats.{role.key}", f"{role.label} has {_span(role.seats)} seats.")
        occupants += [Occupant()] * (role.seats.min - len(occupants))
        for occupant in occupants:
            try:
                issued = fill(actor, arena, new_seat(arena, role), occupant)
            except Refusal as refusal:
                fields = {f"seats.{role.key}": refusal.message}
                raise Refusal(refusal.code, refusal.message, fields) from refusal
            links += [issued] if issued else []
    return links


def _span(span: Range) -> str:
    return f"exactly {span.max}" if span.min == span.max else f"from {span.min} to {span.max}"
