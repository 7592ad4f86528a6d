"""What the Senate adds to an arena's page."""

from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest
from django.template.loader import render_to_string

from arena.engine import Access, Arena, Hold, Office
from arena.experiments.access import visible_experiments
from arena.experiments.models import Experiment
from arena.ledger.amounts import written
from arena.people.models import User
from arena.web.views.blocks import Block, Regions, RenderedBlock, fingerprint
from governance import access as policy
from governance.actions.sittings import DISCUSSION
from governance.actions.voting import ballot_phase
from governance.effects import effect_of
from governance.models import Appeal, Payout, Proposal
from governance.queries.cases import case_on
from governance.queries.matters import matter
from governance.queries.moderation import quoted
from governance.queries.sides import sides
from governance.views.ballots import ballot_html


def arena_panel(request: HttpRequest, access: Access) -> list[RenderedBlock]:
    arena = access.arena
    if not arena.parent_url:
        followed = arena.decided_at and access.visibility.sees_outcome
        return [_block(request, "outcome", _outcome_status(request, access))] if followed else []
    if proposal := Proposal.objects.filter(arena=arena).first():
        return [_block(request, "proposal", about_proposal(access.person, proposal, access))]
    if appeal := Appeal.objects.filter(arena=arena).first():
        return [_block(request, "appeal", about_appeal(access.person, appeal))]
    return []


def sides_region(access: Access) -> Regions:
    if not access.arena.parent_url:
        return {}
    taken = sides(access)
    both = [("For", "good", taken.get("for", [])), ("Against", "rust", taken.get("against", []))]
    return {
        "sides": [Block("sides-block", "governance/sides.html", both).rendered()] if taken else []
    }


def voting_region(request: HttpRequest, access: Access) -> Regions:
    """The ballot follows all that there is to read."""
    return {"voting": [_ballot(request, access)]} if access.arena.parent_url else {}


def about_proposal(
    person: User | None, proposal: Proposal, access: Access | None
) -> dict[str, Any]:
    effect, stage = effect_of(proposal), access and access.state.stage
    steers = person is not None and policy.why_not_steer(person, proposal) is None
    return {
        "proposal": proposal,
        "kind": effect.label,
        "does": effect.describe(lambda pk: str(User.objects.get(pk=pk))),
        "matter": matter(person or AnonymousUser(), proposal.about),
        "case": case_on(person or AnonymousUser(), proposal),
        "hypothesis": getattr(effect, "hypothesis", None),
        "experiment": _experiment(person, getattr(effect, "experiment", None)),
        "attachment": effect.attachment(),
        "rule": access and access.procedure.outcome_rules[0].explanation,
        "has_roll_call": access and not ballot_phase(access.arena).is_secret,
        "standing_aside": bool(effect.concerns or proposal.about_id),
        "steers": steers,
        "may_strike": person is not None and policy.why_not_strike(person, proposal) is None,
        "withheld": proposal.withheld if person == proposal.proposer else "",
        "may_call": steers and person == proposal.sponsor and stage and stage.phase == DISCUSSION,
        "payouts": _payouts(access) if access and access.arena.decided_at else [],
    }


def _experiment(person: User | None, pk: int | None) -> Experiment | None:
    return visible_experiments(person or AnonymousUser()).filter(pk=pk).first() if pk else None


def about_appeal(person: User | None, appeal: Appeal) -> dict[str, Any]:
    """A moderation appeal is private, and its panel reads the words even if they are withheld."""
    report = appeal.sanction and appeal.sanction.report
    return {
        "appeal": appeal,
        "matter": matter(person or AnonymousUser(), appeal.about),
        "quoted": quoted(Access(AnonymousUser(), report.arena), report.said) if report else None,
        "may_withdraw": person == appeal.appellant and appeal.state in Appeal.PENDING,
        "may_grant": person is not None and policy.why_not_grant_leave(person, appeal) is None,
    }


def _block(request: HttpRequest, name: str, context: dict[str, Any]) -> RenderedBlock:
    html = render_to_string(f"governance/{name}_panel.html", context)
    return RenderedBlock(f"senate-{name}", fingerprint(html), html)


def _ballot(request: HttpRequest, access: Access) -> RenderedBlock:
    """It is redrawn only when the vote opens or closes, so nothing moves under a voter's hand."""
    key = ballot_phase(access.arena).key
    number = max((stage.number for stage in access.state.stages if stage.phase == key), default=0)
    if html := ballot_html(request, access):
        html = render_to_string("governance/ballot_panel.html", {"ballot": html})
        return RenderedBlock(f"ballot-{number}", f"open {access.arena.status}", html)
    voted = number and any(role.judges for role in access.member.own_roles)
    html = (
        render_to_string("governance/ballot_panel.html", {"arena": access.arena}) if voted else ""
    )
    return RenderedBlock(f"ballot-{number}", "closed", html)


def _outcome_status(request: HttpRequest, access: Access) -> dict[str, Any]:
    arena, viewer = access.arena, request.user
    proposals = list(policy.visible_proposals(viewer).filter(about=arena))
    open_holds = {hold.kind for hold in access.state.holds if not hold.released_at}
    waiting = any(p.kind == "outcome" and p.state in Proposal.PENDING for p in proposals)
    is_party = any(role.may_appeal for role in access.member.own_roles)
    refusal = policy.why_not_appeal(access) if is_party else None
    standing = arena.status == Arena.Status.DECIDED and access.permissions.why_not_write() is None
    return {
        "arena": arena,
        "proposals": proposals,
        "appeals": list(policy.visible_appeals(viewer).filter(about=arena).exclude(outcome=None)),
        "is_party": is_party and not (access.terms.is_casual and refusal),
        "why_not_appeal": refusal,
        "ask_again": standing
        and Hold.Kind.SENATE in open_holds
        and not waiting
        and not access.visibility.is_spectator,
        "gated": Hold.Kind.GATE in open_holds,
        "payouts": _payouts(access),
    }


def _payouts(access: Access) -> list[str]:
    def line(payout: Payout) -> str:
        said = f"A payout of {written(payout.amount)} tokens was {payout.state}."
        if payout.state != Payout.State.PROPOSED:
            owed = sum(debt.amount for debt in payout.debts.all())
            return f"{said} {payout.note}" + f" Still owed: {written(owed)}." * bool(owed)
        if waits := access.outcomes.why_not_irreversible():
            return f"{said} {waits.message}"
        if access.state.officers(Office.Kind.WALLET_STEWARD):
            return f"{said} It waits for a wallet steward to release it."
        return f"{said} It needs a wallet steward who had no part in it, and there is none."

    return [line(payout) for payout in access.arena.payouts.all()[:1]]
