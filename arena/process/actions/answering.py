"""Drafting and submitting answers."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction

from arena.base import clock, text
from arena.base.refusals import NotFound, Refusal
from arena.people.models import User
from arena.process import facts
from arena.process.access import Access
from arena.process.actions.acting import acting
from arena.process.actions.record import record
from arena.process.actions.seating import walk_in
from arena.process.fields import FormData, Values, answers
from arena.process.models import Arena, Contribution, Draft, Turn
from arena.process.procedure import Identity, Phase
from arena.process.queries.answers import field_context, item_numbers

# By item number, or under None where the phase is about the whole arena.
Answers = Mapping[int | None, Mapping[str, Any]]


@transaction.atomic
def save_draft(
    *, actor: User, arena: Arena, phase: str, form: FormData, round: int | None = None
) -> Draft:
    """Keep a form as typed, valid or not. A draft is private, so it is no event."""
    access = Access(actor, arena)
    if not access.sees_arena:
        raise NotFound
    rules = access.floor.named_phase(phase)
    access.require(access.why_not_draft(rules))
    # A form that was sent twice must not come back as the start of the next round's answer.
    refusal = access.why_not_answer(rules, round)
    if refusal and refusal.code == "already-submitted":
        raise refusal
    typed = {text.plain(name): text.plain(value) for name, value in form.items()}
    draft, _ = arena.drafts.update_or_create(
        author=actor, phase=phase, defaults={"form": typed, "saved_at": clock.now()}
    )
    return draft


def discard_draft(*, actor: User, arena: Arena, phase: str) -> None:
    arena.drafts.filter(author=actor, phase=phase).delete()


def validate(access: Access, phase: Phase, given: Answers) -> dict[int | None, Values]:
    """The answers as they would be stored. A refusal names each field as "key" or "item.key"."""
    if not given or given.keys() - set(item_numbers(access.arena, phase)):
        raise Refusal("invalid", "These answers do not match the items that are being asked about.")
    context = field_context(access.floor, phase)
    cleaned = {}
    errors: dict[str, str] = {}
    for item, values in given.items():
        cleaned[item], faults = answers.clean(phase.fields, values, context)
        errors |= {f"{item}.{key}" if item else key: fault for key, fault in faults.items()}
    if errors:
        raise Refusal("invalid", " ".join(dict.fromkeys(errors.values())), errors)
    return cleaned


def submit(
    *, actor: User, arena: Arena, phase: str, given: Answers, round: int | None = None
) -> list[Contribution]:
    """Answer the actor's turns in the open phase, all or none."""
    with acting(actor, arena) as access:
        rules = access.floor.named_phase(phase)
        access.require(access.why_not_answer(rules, round))
        cleaned = validate(access, rules, given)
        turns = {turn.item: turn for turn in access.own_turns}
        made = [
            _contribute(actor, access, rules, turns.get(item) or _volunteer(actor, access, item), v)
            for item, v in cleaned.items()
        ]
        if rules.answers == "once" and not any(turn.is_open for turn in access.own_turns):
            discard_draft(actor=actor, arena=arena, phase=phase)
        return made


def _volunteer(actor: User, access: Access, item: int | None) -> Turn:
    stage = access.floor.stage
    assert stage is not None
    return stage.turns.create(seat=walk_in(actor, access.arena), item=item, due_at=stage.due_at)


def _contribute(
    actor: User, access: Access, phase: Phase, turn: Turn, values: Values
) -> Contribution:
    arena, stage, seat = access.arena, turn.stage, turn.seat
    earlier = turn.contributions.last()
    if not turn.is_open and (earlier is None or phase.answers == "once"):
        raise access.why_not_again(turn, phase)
    if earlier and earlier.values == values:
        return earlier
    assert seat.pseudonym is not None
    late = clock.now() >= turn.due_at and phase.on_miss == "late"
    contribution = Contribution(
        arena=arena,
        turn=turn,
        stage=stage,
        item=turn.item,
        role=seat.role,
        author=actor,
        voice=arena.voice(actor),
        pseudonym=seat.pseudonym,
        late=late,
        values=values,
        replaces=earlier,
    ).append()
    turn.state, turn.skip_asked = Turn.State.LATE if late else Turn.State.SUBMITTED, False
    turn.save(update_fields=["state", "skip_asked"])
    if phase.identity != Identity.AGGREGATE and not seat.has_spoken:
        seat.has_spoken = True
        seat.save(update_fields=["has_spoken"])
    fact = facts.Answered(stage.number, seat.role, actor.pk, contribution.digest, late)
    record(arena, fact, by=actor)
    return contribution
