"""Drafting and submitting answers."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from arena.base import clock, plain_sql, text
from arena.base.long_work import computes_unlocked
from arena.base.refusals import Invalid, Refusal
from arena.base.text import reason_given
from arena.evidence import copies, figures, files
from arena.people.models import User
from arena.process import asking, facts
from arena.process.access import Access
from arena.process.actions import conflicts, signing
from arena.process.actions.acting import acting, let_in
from arena.process.actions.contributing import contribute
from arena.process.actions.record import record
from arena.process.actions.seating import Disclosure, join, walk_in
from arena.process.models import Arena, Contribution, Draft, Turn, Upload
from arena.process.queries.answers import on_behalf_of
from arena.process.queries.drafts import draft_context
from arena.spec import AUDIENCE, Phase
from arena.spec.deciding import tally_of
from arena.spec.fields import FormData, Values, answers
from arena.spec.fields.attachments import File
from arena.spec.rules import Answer

MOST_UPLOADS = 1000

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
    access = let_in(actor, arena)
    rules = access.state.named_phase(phase)
    access.require(access.turns.why_not_draft(rules))
    # A form that was sent twice must not come back as the start of the next round's answer.
    refusal = access.turns.why_not_answer(rules, origin.round)
    if refusal and refusal.code == "already-submitted":
        raise refusal
    typed = {text.plain(name): text.plain(value) for name, value in form.items()}
    tab = text.one_line(origin.tab)[:40]
    first = {"form": typed, "tab": tab, "saved_at": clock.now(), "revision": 1}
    draft, is_new = Draft.objects.select_for_update().get_or_create(
        arena=arena, author=actor, phase=phase, defaults=first
    )
    if is_new:
        return draft
    elsewhere = origin.revision not in (None, draft.revision) and draft.tab != (origin.tab or None)
    if elsewhere and draft.form and rules.takes_writing:
        raise Refusal("stale-draft", "You have since saved this draft in another tab or window.")
    draft.form, draft.tab = typed, tab
    draft.saved_at, draft.revision = clock.now(), draft.revision + 1
    plain_sql.update(draft, "form", "tab", "saved_at", "revision")
    return draft


def discard_draft(*, actor: User, arena: Arena, phase: str) -> None:
    arena.drafts.filter(author=actor, phase=phase).delete()


def upload(*, actor: User, arena: Arena, file: UploadedFile) -> Upload:
    """Like a draft, it is private until an answer that names it is submitted.

    An image is also made into a figure, in case that is how it is named.
    """
    access = _uploading(actor, arena)
    wanted = (p for p in access.procedure.phases if p.takes_figures)
    figure = None
    if any(map(access.turns.takes_part_in, wanted)) and figures.looks_like_one(file):
        try:
            figure = figures.re_encoded(file)
        except Refusal as refusal:  # What can be no figure can still be attached as a file.
            if refusal.code == "busy":
                raise
    kept = _keep(actor, arena, file)
    if figure:
        _keep(actor, arena, figure, made_from=kept.digest)
    return kept


def upload_figure(*, actor: User, arena: Arena, file: UploadedFile) -> Upload:
    """Only the re-encoded image is kept. Name it in an argument with a `FigureMark`."""
    _uploading(actor, arena)
    original = files.checked_digest(file)
    return _keep(actor, arena, figures.re_encoded(file), made_from=original)


def validate(access: Access, phase: Phase, given: Answers) -> dict[int | None, Values]:
    """The answers as they would be stored. A refusal names each field as "key" or "item.key"."""
    asked = access.turns.asked_items(phase)
    if not (given or phase.is_packed) or given.keys() - asked.keys():
        raise Refusal("invalid", "These answers do not match the items that are being asked about.")
    context = draft_context(access, phase)
    cleaned = {}
    errors: dict[str, str] = {}
    for item in asked if phase.is_packed else given:
        details = access.state.details_of(item)
        about = replace(context, item=item, details=details)
        cleaned[item], faults = answers.clean(
            phase.fields_for(item, details), given.get(item, {}), about
        )
        errors |= {f"{item}.{key}" if item else key: fault for key, fault in faults.items()}
    if errors := errors or _objections(access, phase, cleaned):
        raise Refusal("invalid", " ".join(dict.fromkeys(errors.values())), errors)
    return cleaned


@computes_unlocked
def submit(
    *,
    actor: User,
    arena: Arena,
    phase: str,
    given: Answers,
    round: int | None = None,
    edition: int = 0,
) -> list[Contribution]:
    """Answer the actor's turns in the open phase, all or none.

    For a joint draft it saves a version, from the `edition` that was edited, and returns nothing.
    """
    _check_slow_fields(actor, arena, phase, given)
    _clean_files(actor, arena, phase, given)
    with acting(actor, arena) as access:
        rules = access.state.named_phase(phase)
        if rules.pace != "together" and len(given) == 1:
            access.state.only_items = [item for item in given if item and item < 2**31]
        access.require(access.turns.why_not_answer(rules, round))
        cleaned = validate(access, rules, given)
        if rules.is_joint:
            signing.edit(actor, access, cleaned[None], edition)
            discard_draft(actor=actor, arena=arena, phase=phase)
            return []
        turns = {turn.item: turn for turn in access.member.own_turns}
        whole = {None: answers.pack(rules.fields, cleaned)} if rules.is_packed else cleaned
        made = [
            contribute(actor, access, rules, turns.get(item) or _volunteer(actor, access, item), v)
            for item, v in whole.items()
        ]
        for item, values in cleaned.items():
            if item and rules.recuses and rules.recuses.holds(values):
                conflicts.declare(actor, access, Disclosure(item=item, steps_aside=True))
        all_in = not any(turn.is_open for turn in access.member.own_turns)
        if rules.answers == "repeatable" or (rules.is_permanent and all_in):
            _retire_draft(actor, access, rules)
        return made


def sign(*, actor: User, arena: Arena, phase: str, edition: int) -> None:
    with acting(actor, arena) as access:
        signing.sign(actor, _signatory(access, phase), edition)


def decline(*, actor: User, arena: Arena, phase: str, reason: str) -> None:
    """Refuse to sign. If too few are left to sign it, this attempt has failed."""
    with acting(actor, arena) as access:
        reason = reason_given(reason, missing="Say what you cannot sign, and why.")
        signing.decline(actor, _signatory(access, phase), reason)


def enter_spoken(
    *, actor: User, arena: Arena, stage: int, seat: str, given: Answers, reason: str
) -> list[Contribution]:
    """A clerk types in what a seat's holder said aloud. It is labelled so."""
    with acting(actor, arena) as access:
        speaker, rules = on_behalf_of(access, seat)
        assert speaker.person is not None and access.state.stage is not None
        if access.state.stage.number != stage:
            raise Refusal("moved-on", "That phase is not the open one, so nothing was entered.")
        reason = reason_given(reason, missing="Say where and when it was said.")
        turns = {turn.item: turn for turn in speaker.member.own_turns}
        made = [
            contribute(speaker.person, speaker, rules, turns[item], values, clerk=actor)
            for item, values in validate(speaker, rules, given).items()
        ]
        record(
            access.arena, facts.Entered(stage, made[0].role, speaker.person.pk, reason), by=actor
        )
        return made


@computes_unlocked
def finish(*, actor: User, arena: Arena, phase: str, round: int | None = None) -> None:
    """End a repeatable turn before its quota is used."""
    with acting(actor, arena) as access:
        rules = access.state.named_phase(phase)
        access.require(access.turns.why_not_answer(rules, round))
        if rules.answers != "repeatable" or rules.is_ongoing:
            raise Refusal("not-repeatable", "This turn ends when it is answered.")
        turn = access.member.own_turns[0]
        turn.state = Turn.State.SUBMITTED if turn.contributions.exists() else Turn.State.ABSTAINED
        turn.save(update_fields=["state"])
        record(
            access.arena, facts.TurnFinished(turn.stage.number, turn.seat.role, actor.pk), by=actor
        )


def _uploading(actor: User, arena: Arena) -> Access:
    access = let_in(actor, arena)
    access.require(access.turns.why_not_upload())
    if arena.uploads.filter(uploader=actor).count() >= MOST_UPLOADS:
        raise Refusal("too-many", f"You can upload {MOST_UPLOADS} files here.")
    return access


def _keep(actor: User, arena: Arena, file: UploadedFile, made_from: str = "") -> Upload:
    name = text.one_line(file.name or "")[-200:] or "file"
    kept = {"uploader": actor, "digest": files.store(file), "name": name, "size": file.size}
    kept["made_from"] = made_from
    return arena.uploads.filter(**kept).first() or arena.uploads.create(**kept)


def _check_slow_fields(actor: User, arena: Arena, key: str, given: Answers) -> None:
    """Before the lock is taken, so that nobody else waits for it."""
    for phase in arena.procedure.phases:
        slow = (field.is_slow(answer) for field in phase.fields for answer in given.values())
        if phase.key == key and any(slow):
            access = let_in(actor, arena)
            if access.turns.why_not_answer(phase) is None:
                validate(access, phase, given)


def _clean_files(actor: User, arena: Arena, key: str, given: Answers) -> None:
    """So that an anonymous answer's files have their copies by the time that it can be read."""
    phases = (phase for phase in arena.procedure.phases if phase.key == key and phase.is_anonymous)
    for field in (field for phase in phases for field in phase.fields if isinstance(field, File)):
        for item, values in given.items():
            named = text.plain(str(values.get(field.key)))
            if upload := arena.uploads.filter(uploader=actor, digest=named).first():
                cleaning = copies.cleaning_of(upload.digest, blind=True)
                if cleaning.overran:
                    place = f"{item}.{field.key}" if item else field.key
                    raise Invalid(place, f"{cleaning.problem} So your name cannot be taken out.")


def _signatory(access: Access, phase: str) -> Access:
    rules = access.state.named_phase(phase)
    access.require(access.turns.why_not_answer(rules))
    if not rules.is_joint:
        raise Refusal("not-joint", "This turn is not a joint draft, so there is nothing to sign.")
    return access


def _objections(access: Access, phase: Phase, cleaned: dict[int | None, Values]) -> dict[str, str]:
    if not (phase.is_packed and (readers := access.procedure.read_by(phase))):
        return {}
    answer = Answer(phase.key, 1, None, "", answers.pack(phase.fields, cleaned))
    alone = replace(tally_of(access.terms, [answer], 1), current_items=access.state.current_items)
    return {
        k: v for key in readers for k, v in access.procedure.rule(key).objections(alone).items()
    }


def _volunteer(actor: User, access: Access, item: int | None) -> Turn:
    stage = access.state.stage
    assert stage is not None
    phase = access.procedure.phase(stage.phase)
    role, held = access.procedure.joined_in(phase), access.state.seats_held_by(actor)
    own = next((seat for seat in held if seat.is_accepted and not role), None)
    if any(seat.role != AUDIENCE for seat in held):
        asked = asking.asked_in(access.state, phase)
        own = next((s for s in access.member.own_seats if s in asked and s.is_accepted), None)
    if role and not own:
        own = join(access, role, unseen=phase.is_secret)
    return stage.turns.create(
        seat=own or walk_in(actor, access.arena), item=item, due_at=stage.due_at
    )


def _retire_draft(actor: User, access: Access, phase: Phase) -> None:
    """What was typed is the starting point of any later phase that updates this one."""
    drafts = access.arena.drafts.filter(author=actor)
    later = next((p for p in access.state.upcoming if p.starts_from == phase.key), None)
    if later:
        drafts.filter(phase=later.key).delete()
        drafts.filter(phase=phase.key).update(phase=later.key)
    elif phase.starts_from != phase.key:
        drafts.filter(phase=phase.key).delete()
