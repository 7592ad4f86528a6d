"""Drafting and submitting answers."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from arena.base import clock, text
from arena.base.digests import digest
from arena.base.refusals import NotFound, Refusal
from arena.evidence import files, library
from arena.people.models import User
from arena.process import facts
from arena.process.access import Access
from arena.process.actions.acting import acting, reason_given
from arena.process.actions.record import record
from arena.process.actions.results import refer
from arena.process.actions.seating import walk_in
from arena.process.fields import FormData, Values, answers
from arena.process.models import Arena, Contribution, Draft, Turn, Upload
from arena.process.procedure import Identity, Phase
from arena.process.queries.answers import field_context, spoken_for
from arena.process.queries.requests import calls_the_senate, requests_in, written_in

MOST_UPLOADS = 100

# By item number, or under None where the phase is about the whole arena.
Answers = Mapping[int | None, Mapping[str, Any]]


@dataclass(frozen=True)
class Origin:
    """Where a form came from: its round, its browser tab, and the draft that it started with."""

    round: int | None = None
    revision: int | None = None
    tab: str = ""


ANYWHERE = Origin()


@transaction.atomic
def save_draft(
    *, actor: User, arena: Arena, phase: str, form: FormData, origin: Origin = ANYWHERE
) -> Draft:
    """Keep a form as typed, valid or not. A draft is private, so it is no event."""
    access = _let_in(actor, arena)
    rules = access.floor.named_phase(phase)
    access.require(access.why_not_draft(rules))
    # A form that was sent twice must not come back as the start of the next round's answer.
    refusal = access.why_not_answer(rules, origin.round)
    if refusal and refusal.code == "already-submitted":
        raise refusal
    draft, _ = Draft.objects.select_for_update().get_or_create(
        arena=arena, author=actor, phase=phase, defaults={"form": {}, "saved_at": clock.now()}
    )
    elsewhere = origin.revision not in (None, draft.revision) and draft.tab != (origin.tab or None)
    if elsewhere and draft.form and rules.takes_writing:
        raise Refusal("stale-draft", "You have since saved this draft in another tab or window.")
    draft.form = {text.plain(name): text.plain(value) for name, value in form.items()}
    draft.saved_at, draft.revision = clock.now(), draft.revision + 1
    draft.tab = text.one_line(origin.tab)[:40]
    draft.save()
    return draft


def discard_draft(*, actor: User, arena: Arena, phase: str) -> None:
    arena.drafts.filter(author=actor, phase=phase).delete()


def upload(*, actor: User, arena: Arena, file: UploadedFile) -> Upload:
    """Like a draft, it is private until an answer that names it is submitted."""
    access = _let_in(actor, arena)
    access.require(access.why_not_upload())
    if arena.uploads.filter(uploader=actor).count() >= MOST_UPLOADS:
        raise Refusal("too-many", f"You can upload {MOST_UPLOADS} files to one arena.")
    name = text.one_line(file.name or "")[-200:] or "file"
    kept = {"uploader": actor, "digest": files.store(file), "name": name, "size": file.size}
    return arena.uploads.filter(**kept).first() or arena.uploads.create(**kept)


def validate(access: Access, phase: Phase, given: Answers) -> dict[int | None, Values]:
    """The answers as they would be stored. A refusal names each field as "key" or "item.key"."""
    if not given or given.keys() - access.asked_items(phase).keys():
        raise Refusal("invalid", "These answers do not match the items that are being asked about.")
    context = field_context(access, phase)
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
        all_in = not any(turn.is_open for turn in access.own_turns)
        if rules.answers == "repeatable" or (rules.is_permanent and all_in):
            _retire_draft(actor, access, rules)
        return made


def enter_spoken(
    *, actor: User, arena: Arena, stage: int, seat: str, given: Answers, reason: str
) -> list[Contribution]:
    """A clerk types in what a seat's holder said aloud. It is labelled so."""
    with acting(actor, arena) as access:
        speaker, rules = spoken_for(access, seat)
        assert speaker.person is not None and access.floor.stage is not None
        if access.floor.stage.number != stage:
            raise Refusal("moved-on", "That phase is not the open one, so nothing was entered.")
        reason = reason_given(reason, missing="Say where and when it was said.")
        turns = {turn.item: turn for turn in speaker.own_turns}
        made = [
            _contribute(speaker.person, speaker, rules, turns[item], values, clerk=actor)
            for item, values in validate(speaker, rules, given).items()
        ]
        record(
            access.arena, facts.Entered(stage, made[0].role, speaker.person.pk, reason), by=actor
        )
        return made


def finish(*, actor: User, arena: Arena, phase: str, round: int | None = None) -> None:
    """End a repeatable turn before its quota is used."""
    with acting(actor, arena) as access:
        rules = access.floor.named_phase(phase)
        access.require(access.why_not_answer(rules, round))
        if rules.answers != "repeatable":
            raise Refusal("not-repeatable", "This turn ends when it is answered.")
        turn = access.own_turns[0]
        turn.state = Turn.State.SUBMITTED if turn.contributions.exists() else Turn.State.ABSTAINED
        turn.save(update_fields=["state"])
        record(
            access.arena, facts.TurnFinished(turn.stage.number, turn.seat.role, actor.pk), by=actor
        )


def _let_in(actor: User, arena: Arena) -> Access:
    access = Access(actor, arena)
    if not access.sees_arena:
        raise NotFound
    return access


def _volunteer(actor: User, access: Access, item: int | None) -> Turn:
    stage = access.floor.stage
    assert stage is not None
    asked = access.floor.asked_in(access.procedure.phase(stage.phase))
    own = next((seat for seat in access.own_seats if seat in asked and seat.is_accepted), None)
    return stage.turns.create(
        seat=own or walk_in(actor, access.arena), item=item, due_at=stage.due_at
    )


def _contribute(
    actor: User, access: Access, phase: Phase, turn: Turn, values: Values, clerk: User | None = None
) -> Contribution:
    arena, stage, seat = access.arena, turn.stage, turn.seat
    earlier = list(turn.contributions.filter(replacement=None))
    if not turn.is_open and (phase.is_permanent or not earlier):
        raise access.why_not_again(turn, phase)
    if same := [answer for answer in earlier if (answer.values, answer.author) == (values, actor)]:
        return same[0]
    in_a_poll = phase.identity == Identity.AGGREGATE
    # A named answer must not give away the pseudonym that its seat uses elsewhere.
    voice = str(seat.pseudonym) if phase.is_anonymous else digest(seat.key)[:12]
    late = clock.now() >= turn.due_at and phase.on_miss == "late"
    contribution = Contribution(
        arena=arena,
        turn=turn,
        stage=stage,
        item=turn.item,
        role=seat.role,
        author=actor,
        entered_by=clerk,
        voice=arena.voice(actor, stage.number * stage.is_rerun) if in_a_poll else voice,
        late=late,
        values=values,
        replaces=earlier[0] if earlier and not phase.is_permanent else None,
    ).append()
    if len(earlier) + 1 >= phase.quota:
        turn.state, turn.skip_asked = Turn.State.LATE if late else Turn.State.SUBMITTED, False
        turn.save(update_fields=["state", "skip_asked"])
    if not in_a_poll:
        seat.has_spoken = True
        seat.save(update_fields=["has_spoken"])
        for group, line in requests_in(phase, values):
            arena.requests.create(contribution=contribution, group=group, text=line)
        if calls_the_senate(written_in(phase, values)):
            refer(arena)
    library.want({cited.ref for cited in answers.citations_in(phase.fields, values)}, watch=True)
    fact = facts.Answered(stage.number, seat.role, actor.pk, contribution.digest, late)
    record(arena, fact, by=clerk or actor)
    return contribution


def _retire_draft(actor: User, access: Access, phase: Phase) -> None:
    """What was typed is the starting point of any later phase that updates this one."""
    drafts = access.arena.drafts.filter(author=actor)
    later = next((p for p in access.floor.upcoming if p.starts_from == phase.key), None)
    if later:
        drafts.filter(phase=later.key).delete()
        drafts.filter(phase=phase.key).update(phase=later.key)
    else:
        drafts.filter(phase=phase.key).delete()
