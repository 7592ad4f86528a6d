"""Making, sponsoring, amending, voting on and withdrawing a proposal."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from django.db import transaction

from arena.base import clock, text
from arena.base.digests import random_key
from arena.base.refusals import Invalid, NotFound, Refusal
from arena.base.text import reason_given
from arena.base.times import in_words
from arena.catalogue.fields.ranking import MOST_OPTIONS
from arena.engine import Access, Arena, convening, progress, ruling_on, spec
from arena.notices.actions import notify
from arena.notices.models import Notice
from arena.people.access import administrator, member
from arena.people.models import User
from arena.setup.actions.mechanisms import Referred
from governance import access as policy
from governance.actions import sittings
from governance.actions.journal import Mandate, minute
from governance.actions.sittings import Hearing
from governance.effects import ProposalEffect, effect_of, read_effect
from governance.effects.rules import DefineGate
from governance.models import Proposal

MOST_TEXT = 10_000
MOST_UNSPONSORED = 10
MOST_WITNESSES = 20
LAPSES_AFTER = timedelta(days=30)
State = Proposal.State


@dataclass(frozen=True, kw_only=True)
class Motion:
    title: str
    text: str = ""
    kind: str = "resolution"
    effect: Mapping[str, Any] = field(default_factory=dict)
    options: Sequence[str] = ()
    secret: bool = False
    public: bool = False
    request_key: str = field(default_factory=random_key)


@transaction.atomic
def propose(*, actor: User, motion: Motion) -> Proposal:
    """Any member may. Nothing happens until a senator sponsors it."""
    Access.require(policy.why_not_propose(member(actor)))
    User.objects.select_for_update(no_key=True).get(pk=actor.pk)  # One of theirs at a time.
    own = Proposal.objects.filter(proposer=actor)
    if sent := own.filter(request_key=motion.request_key).first():
        return sent
    if own.filter(state=State.UNSPONSORED).count() >= MOST_UNSPONSORED:
        raise Refusal("too-many", f"You already have {MOST_UNSPONSORED} that need a sponsor.")
    effect = read_effect(motion.kind, motion.effect)
    if effect.arises_by_itself:
        raise Invalid("kind", "This comes before the Senate by itself, and cannot be proposed.")
    if effect.about and not Access(actor, effect.about).visibility.sees_arena:
        raise Invalid(*effect.unseen)
    proposal = draw_up(motion, effect, actor)
    others = (senator for senator in policy.senators() if senator != actor)
    notify(others, None, Notice.Kind.OFFICE, "A proposal needs a sponsor", path="/senate/")
    return proposal


def draw_up(motion: Motion, effect: ProposalEffect, proposer: User | None) -> Proposal:
    """A proposal about an arena has that arena's audience, since votes may quote it."""
    effect.check()
    values, about = effect.model_dump(mode="json"), effect.about
    pending = Proposal.objects.filter(kind=effect.key, about=about, state__in=Proposal.PENDING)
    if about and any(other.effect == values for other in pending):
        raise Refusal("duplicate", "That is already before the Senate.")
    audience = Arena.Audience.PUBLIC if motion.public else Arena.Audience.MEMBERS
    return Proposal.objects.create(
        **_worded(motion.title, motion.text),
        kind=effect.key,
        effect=values,
        options=_options(motion.options, effect),
        secret=motion.secret,
        audience=about.audience if about else audience,
        proposer=proposer,
        about=about,
        request_key=motion.request_key,
    )


def refer(actor: User, kind: str, change: dict[str, Any]) -> Referred | None:
    """Once there is a Senate, a change of rule is a proposal, whoever asks for it."""
    if not policy.senate_sits():
        return None
    effect = read_effect(kind, change)
    effect.check()
    title = text.shorten(effect.describe(str).removesuffix("."), spec.MOST_QUESTION)
    pending = Proposal.objects.filter(proposer=actor, kind=kind, state__in=Proposal.PENDING)
    same = next((one for one in pending if one.effect == effect.model_dump(mode="json")), None)
    made = same or propose(actor=actor, motion=Motion(title=title, kind=kind, effect=change))
    return Referred(made.get_absolute_url())


@transaction.atomic
def define_gate(*, actor: User, values: Mapping[str, Any]) -> Referred | None:
    if referred := refer(actor, DefineGate.key, dict(values)):
        return referred
    mandate, effect = Mandate("", administrator(actor)), read_effect(DefineGate.key, values)
    effect.check()
    effect.apply(mandate)
    return None


def sponsor(
    *, actor: User, proposal: Proposal, hearing: Hearing | None = None, at_once: bool = False
) -> None:
    """This starts the clock: of a discussion, of a hearing, or `at_once` of the vote."""
    with _locked(actor, proposal):
        effect = effect_of(proposal)
        Access.require(policy.why_not_sponsor(actor, proposal, effect.concerns))
        effect.check()
        if hearing and len(hearing.witnesses) > MOST_WITNESSES:
            raise Invalid("witnesses", f"A hearing has {MOST_WITNESSES} witnesses at most.")
        if hearing and proposal.about:
            raise Refusal("invalid", "A proposal about one debate or panel goes to a plain vote.")
        proposal.sponsor = actor
        sittings.convene(proposal, hearing, at_once=at_once)


def call_the_vote(*, actor: User, proposal: Proposal) -> None:
    """Its sponsor can end the discussion early."""
    with _locked(actor, proposal) as arena:
        Access.require(policy.why_not_steer(actor, proposal))
        if actor != proposal.sponsor:
            raise Refusal("not-yours", "Only its sponsor can open the vote early.")
        stage = arena and arena.stages.filter(closed_at=None, phase=sittings.DISCUSSION).first()
        if not (arena and stage and arena.status == Arena.Status.RUNNING):
            raise Refusal("moved-on", "It is not being discussed just now.")
        progress.close_stage(arena, stage, by=actor)


def amend(*, actor: User, proposal: Proposal, title: str, text: str, reason: str) -> None:
    """An open vote starts again. To change what it does, withdraw it and propose anew."""
    with _locked(actor, proposal) as arena:
        Access.require(policy.why_not_steer(actor, proposal))
        worded = _worded(title, text)
        if worded == {"title": proposal.title, "text": proposal.text}:
            raise Refusal("unchanged", "That changes nothing.")
        reason = reason_given(reason, missing="Say why it should change.")
        proposal.title, proposal.text = worded["title"], worded["text"]
        proposal.save(update_fields=["title", "text"])
        if arena:
            convening.reword(arena, reason, by=actor, **sittings.wording(proposal))


def withdraw(*, actor: User, proposal: Proposal, reason: str) -> None:
    with _locked(actor, proposal) as arena:
        Access.require(policy.why_not_steer(actor, proposal))
        close(proposal, arena, reason_given(reason, missing="Give a reason."), by=actor)


def strike(*, actor: User, proposal: Proposal, reason: str) -> None:
    """A moderator withholds its words. Once it is sponsored they are sealed, and a senator's."""
    with _locked(actor, proposal):
        Access.require(policy.why_not_strike(actor, proposal))
        proposal.note = reason_given(reason, missing="Give a reason. It is shown in their place.")
        proposal.withheld = f"{proposal.title}\n\n{proposal.text}"
        proposal.title, proposal.text, proposal.options = "Withheld by a moderator", "", []
        proposal.state = State.WITHDRAWN
        proposal.save()
        minute(f"The words of proposal {proposal.pk} were withheld.", Mandate(proposal.note, actor))
        said, path = "Your proposal was withheld", proposal.get_absolute_url()
        notify([proposal.proposer], None, Notice.Kind.APPEAL, said, path=path)


def close(proposal: Proposal, arena: Arena | None, reason: str, *, by: User | None) -> None:
    proposal.state, proposal.note = State.WITHDRAWN, reason
    proposal.save(update_fields=["state", "note"])
    if arena:
        convening.adjourn(arena, reason, by=by)


def resolve(*, actor: User, proposal: Proposal) -> None:
    """Close it if its time is up, and try again an effect that could not be carried out."""
    with _locked(actor, proposal) as arena:
        if proposal.state in Proposal.PENDING:
            until = (
                f" Its phase closes on {in_words(arena.due_at)}." if arena and arena.due_at else ""
            )
            raise Refusal("not-decided", f"It has not been decided, and closes by itself.{until}")
        if proposal.effect_error:
            proposal.arena = arena
            sittings.carry_out(proposal)


def move_proposals_on() -> None:
    """Nothing piles up: one that nobody sponsors expires, and one that lacked people is retried."""
    stale = Proposal.objects.filter(
        state=State.UNSPONSORED, proposed_at__lte=clock.now() - LAPSES_AFTER
    )
    if stale.exists():
        stale.update(state=State.EXPIRED, note="No senator sponsored it in time.")
    if policy.senate_sits():
        for proposal in Proposal.objects.filter(state=State.OPEN, by_administrator=True):
            _hand_over(proposal)
    for pk in Proposal.objects.filter(state=State.WAITING).values_list("pk", flat=True):
        with transaction.atomic():
            if (
                waiting := Proposal.objects.select_for_update()
                .filter(pk=pk, state=State.WAITING)
                .first()
            ):
                sittings.convene(waiting, at_once=True)


def _hand_over(proposal: Proposal) -> None:
    assert proposal.arena is not None
    with ruling_on(proposal.arena) as sitting:
        if not sitting.is_over:
            convening.adjourn(sitting, sittings.HANDED_OVER, by=None)
            Proposal.objects.filter(pk=proposal.pk).update(arena=None, state=State.WAITING)


@contextmanager
def _locked(actor: User, proposal: Proposal) -> Iterator[Arena | None]:
    """Its arena's lock is the proposal's, once it has one."""
    if not policy.visible_proposals(member(actor)).filter(pk=proposal.pk).exists():
        raise NotFound
    with transaction.atomic():
        proposal.refresh_from_db()
        if proposal.arena is None:
            Proposal.objects.select_for_update().get(pk=proposal.pk)
            proposal.refresh_from_db()
        if proposal.arena is None:
            yield None
            return
        with ruling_on(proposal.arena) as arena:
            proposal.refresh_from_db()
            yield arena


def _worded(title: str, body: str) -> dict[str, str]:
    return {
        "title": text.checked(
            text.one_line(title),
            field="title",
            most=spec.MOST_QUESTION,
            missing="Say what you propose.",
        ),
        "text": text.checked(body, field="text", most=MOST_TEXT),
    }


def _options(given: Sequence[str], effect: ProposalEffect) -> list[str]:
    options = [line for line in map(text.one_line, given) if line]
    if options and not effect.offers_options:
        raise Invalid("options", "This kind of proposal is voted yes or no.")
    if (
        options
        and not 2 <= len({option.casefold() for option in options}) == len(options) <= MOST_OPTIONS
    ):
        raise Invalid("options", f"Give from 2 to {MOST_OPTIONS} options, each different.")
    return [text.checked(option, field="options", most=120) for option in options]
