"""Brings a proposal before the Senate as an arena, and follows that arena to its end."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction

from arena.base import clock
from arena.base.refusals import Refusal
from arena.engine import Arena, Terms, convening, installed, models, spec
from arena.notices.actions import notify
from arena.notices.models import Notice
from arena.notices.reactions import seated
from arena.people.models import User
from arena.setup.actions.proposing import ArenaProposal as Draft
from arena.setup.actions.proposing import drawn_up
from governance import access as policy
from governance.actions.journal import Mandate
from governance.effects import effect_of
from governance.models import Proposal

VOTE, HEARING = "senate_vote", "senate_hearing"
SENATOR, DISCUSSION = "senator", "discussion"
STAND_IN = "There is no Senate, so an uninvolved administrator decides this."
HANDED_OVER = "There is now a Senate, which takes this over."
State = Proposal.State


@dataclass(frozen=True)
class Hearing:
    """Where an office is left empty, the chair does its work."""

    chair: User
    witnesses: Sequence[User] = ()
    parliamentarian: User | None = None
    report_writer: User | None = None
    clerk: User | None = None

    def seats(self, sponsor: User) -> dict[str, list[User]]:
        offices = {
            name: getattr(self, name)
            for name in ("chair", "parliamentarian", "report_writer", "clerk")
        }
        filled = {name: [person] for name, person in offices.items() if person}
        return {**filled, "sponsor": [sponsor], "witness": list(dict.fromkeys(self.witnesses))}


def roll_for(proposal: Proposal) -> list[User]:
    people = policy.administrators() if proposal.by_administrator else policy.senators()
    concerned = User.objects.filter(pk__in=effect_of(proposal).concerns)
    aside = {person.principal for person in concerned}
    free = (p for p in policy.uninvolved(people, proposal.about) if not p.is_suspended)
    return [person for person in free if person.pk not in aside]


def convene(proposal: Proposal, hearing: Hearing | None = None, *, at_once: bool = False) -> None:
    """With nobody free to vote, it waits, and says who is missing."""
    proposal.by_administrator = not policy.senate_sits()
    if not (roll := roll_for(proposal)):
        who = "a Senate, or an administrator" if proposal.by_administrator else "a senator"
        proposal.state, proposal.note = State.WAITING, f"It needs {who} who has no part in it."
        proposal.save()
        return
    mechanism = installed.mechanism(HEARING if hearing else VOTE)
    terms = _terms(proposal, mechanism)
    seats = hearing.seats(proposal.sponsor) if hearing and proposal.sponsor else {}
    if proposal.about:
        convening.let_in(proposal.about, roll)
    proposal.arena = convening.convene(
        mechanism,
        terms,
        {**seats, SENATOR: roll},
        parent_url=proposal.get_absolute_url(),
        start=terms.procedure.outcome_rules[0].roll_in if at_once and not hearing else None,
    )
    concerned = seated(proposal.about) if proposal.about else []
    convening.let_in(proposal.arena, dict.fromkeys(filter(None, [proposal.proposer, *concerned])))
    proposal.state, proposal.note = State.OPEN, ""
    proposal.save()
    notify(
        roll,
        proposal.arena,
        Notice.Kind.INVITED,
        "A proposal is before you",
        path=proposal.get_absolute_url(),
    )


def wording(proposal: Proposal) -> dict[str, str]:
    """What is frozen with the vote."""
    does = effect_of(proposal).describe(lambda person: f"member {person}")
    return {"question": proposal.title, "background": proposal.text, "outcome_plan": does}


def freeze_roll(proposal: Proposal, arena: Arena) -> None:
    """As voting opens, the roll becomes the Senate of that moment, and the rule its policy's."""
    procedure = spec.with_voting(arena.procedure, _voting(proposal))
    if procedure.results != arena.procedure.results:
        convening.set_terms(arena, "The policy on votes has changed.", by=None, procedure=procedure)
    if roll := roll_for(proposal):
        convening.set_roll(arena, SENATOR, roll)
        if proposal.about:
            convening.let_in(proposal.about, roll)


def conclude(proposal: Proposal, arena: Arena) -> None:
    """The caller holds the arena's lock."""
    figures = arena.outcome_figures()[0]
    proposal.arena, proposal.note = arena, ""
    if figures.favourable is None and figures.decision:
        proposal.state, proposal.note = State.EXPIRED, "It never had quorum."
    else:
        proposal.state = State.APPROVED if figures.favourable else State.REJECTED
    if not figures.decision:
        came_to_a_vote = arena.stages.filter(
            phase=arena.procedure.outcome_rules[0].roll_in
        ).exists()
        proposal.state = State.EXPIRED if came_to_a_vote else State.REJECTED
        proposal.note = (
            "Nobody was left on the roll." if came_to_a_vote else "It was ruled out of order."
        )
    proposal.save()
    carry_out(proposal)
    path = proposal.get_absolute_url()
    notify([proposal.proposer], arena, Notice.Kind.OUTCOME, "The outcome is in", path=path)


def carry_out(proposal: Proposal) -> None:
    """If it cannot be done just now, the approval stands and says why."""
    effect = effect_of(proposal)
    who = "an administrator, with no Senate" if proposal.by_administrator else "the Senate"
    mandate = Mandate(
        f"{proposal.get_state_display()} by {who} (proposal {proposal.pk}).", None, proposal
    )
    if proposal.took_effect_at:
        return
    try:
        with transaction.atomic():
            if proposal.state == State.REJECTED:
                effect.reject(mandate)
            elif proposal.state == State.APPROVED:
                effect.check()
                effect.apply(mandate)
                proposal.took_effect_at = clock.now()
        proposal.effect_error = ""
    except Refusal as refusal:
        proposal.effect_error = refusal.message
    proposal.save(update_fields=["took_effect_at", "effect_error"])


def _terms(proposal: Proposal, mechanism: models.Mechanism) -> Terms:
    rule = installed.policies()["voting"].setting.model_dump()
    # A senator who is missing from a roll that is shown must have had a seat, blind or not.
    blind = proposal.about and any(role.blind for role in proposal.about.procedure.roles)
    offered = {blinding.key for blinding in mechanism.procedure.blindings}
    blinding = (
        "unnamed_roll"
        if blind and "unnamed_roll" in offered
        else "secret"
        if proposal.secret
        else None
    )
    discussed = any(phase.key == DISCUSSION for phase in mechanism.procedure.phases)
    words = wording(proposal)
    draft = Draft(
        question=words["question"],
        audience=proposal.audience,
        lab=proposal.about.terms.lab if proposal.about else None,
        blinding=blinding,
        notice=STAND_IN if proposal.by_administrator else "",
        minutes={DISCUSSION: rule["discussion_hours"] * 60} if discussed else {},
    )
    terms = drawn_up(mechanism, draft)
    procedure = spec.with_voting(terms.procedure, _voting(proposal))
    return terms.model_copy(update={**words, "procedure": procedure})


def _voting(proposal: Proposal) -> spec.Voting:
    rule = installed.policies()["voting"].setting.model_dump()
    return spec.Voting(
        minutes=rule["voting_hours"] * 60,
        quorum=rule["quorum"],
        threshold=rule["supermajority" if effect_of(proposal).needs_supermajority else "threshold"],
        options=proposal.options,
        by_any_one=proposal.by_administrator,
    )
