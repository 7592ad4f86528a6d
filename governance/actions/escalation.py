"""How an outcome or a stuck dispute comes before the Senate, or another arena."""

from arena.base.refusals import NotFound
from arena.base.text import reason_given
from arena.engine import Access, Arena, Hold, acting, models, progress, results, ruling_on
from arena.people.models import User
from arena.setup.actions.proposing import ArenaProposal as Draft
from arena.setup.actions.proposing import propose
from governance import access as policy
from governance.actions import proposals, sittings
from governance.actions.proposals import Motion
from governance.effects.outcomes import ApproveOutcome, SettleDispute
from governance.models import Proposal, Referral


def escalate(arena: Arena) -> None:
    """It needs no sponsor, and goes straight to the vote. The caller holds the arena's lock."""
    held = arena.holds.filter(kind=Hold.Kind.SENATE, released_at=None)
    pending = arena.proposals_about.filter(kind=ApproveOutcome.key, state__in=Proposal.PENDING)
    if held.exists() and not pending.exists():
        motion = Motion(title=f"Approve the outcome of {arena.mention}")
        sittings.convene(
            proposals.draw_up(motion, ApproveOutcome(arena=arena.pk), None), at_once=True
        )


def drop_pending(arena: Arena, reason: str) -> None:
    """Votes on one outcome never carry over to the next."""
    kinds = [ApproveOutcome.key, SettleDispute.key]
    for proposal in arena.proposals_about.filter(kind__in=kinds, state__in=Proposal.PENDING):
        if proposal.arena is None:
            proposals.close(proposal, None, reason, by=None)
            continue
        with ruling_on(proposal.arena, catch_up=False) as sitting:
            proposals.close(proposal, sitting, reason, by=None)


def ask_again(*, actor: User, arena: Arena) -> None:
    """After a vote has expired, anyone who takes part can put the held outcome to another."""
    with acting(actor, arena) as access:
        access.require(policy.why_not_ask_again(access))
        ApproveOutcome(arena=arena.pk).check()
        escalate(access.arena)


def dispute_to_senate(*, actor: User, arena: Arena, reason: str) -> Proposal:
    with acting(actor, arena) as access:
        _disputes(access)
        motion = Motion(
            title=f"Let the disputed scores in {arena.mention} stand",
            text=reason_given(reason, missing="Say why it is stuck."),
        )
        proposal = proposals.draw_up(motion, SettleDispute(arena=arena.pk), actor)
        sittings.convene(proposal, at_once=True)
        return proposal


def dispute_to_arena(
    *, actor: User, arena: Arena, mechanism: models.Mechanism, question: str
) -> Arena:
    """The moderator presides over it, and its outcome ends the dispute."""
    with acting(actor, arena) as access:
        hold = _disputes(access)[0]
        draft = Draft(
            question=question,
            audience=Arena.Audience.INVITED.value if arena.is_private else arena.audience,
            background=f"It settles a dispute in [other proceedings]({arena.get_absolute_url()}).",
            items=[question] if mechanism.procedure.items else None,
        )
        opened, _ = propose(actor=actor, mechanism=mechanism, proposal=draft)
        Referral.objects.create(hold=hold, arena=opened)
        return opened


def settle_referral(decided: Arena) -> None:
    """Once its outcome is final. If that goes against the scores, they are judged again."""
    referral = Referral.objects.filter(arena=decided).select_related("hold__arena").first()
    if referral is None or (stand := decided.outcome_figures()[0].affirms) is None:
        return
    reason = f"It was settled in {decided.mention}."
    with ruling_on(referral.hold.arena) as arena:
        hold = arena.holds.filter(pk=referral.hold_id, released_at=None).first()
        if hold and stand:
            results.release(arena, hold, reason, by=None)
        elif hold and arena.status == Arena.Status.DECIDED:
            progress.remand(arena, reason)


def _disputes(access: Access) -> list[Hold]:
    access.require(policy.why_not_moderate(access))
    held = [h for h in access.state.holds if h.kind == Hold.Kind.DISPUTE and not h.released_at]
    if not held:
        raise NotFound
    return held
