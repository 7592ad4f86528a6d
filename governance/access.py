"""Who may do what in the Senate. Whatever concerns an arena asks that arena's own policy."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from django.db.models import Q, QuerySet

from arena.base import clock, plain_sql
from arena.base.refusals import Refusal
from arena.base.times import in_words
from arena.engine import (
    AUDIENCE,
    Access,
    Arena,
    ArenaState,
    Comment,
    Contribution,
    Office,
    Outcome,
    Seat,
    installed,
    models,
    scopes,
    spec,
)
from arena.people.access import Viewer, why_suspended
from arena.people.models import User
from arena.people.queries import members
from governance.models import Appeal, Payout, Priority, Proposal, Sanction, Term

Kind = Office.Kind
HEARS_APPEALS = "SELECT 1 FROM process_seat WHERE holder_id = %s AND role_ref = %s LIMIT 1"


def sitting_terms() -> QuerySet[Term]:
    now = clock.now()
    return Term.objects.filter(starts_at__lte=now, ends_at__gt=now, person__is_active=True)


def senators() -> list[User]:
    """In order of seniority."""
    return list(dict.fromkeys(term.person for term in sitting_terms().select_related("person")))


def senate_sits() -> bool:
    return sitting_terms().exists()


def is_senator(viewer: Viewer) -> bool:
    return isinstance(viewer, User) and sitting_terms().filter(person=viewer).exists()


def uninvolved(people: Iterable[User], arena: Arena | None) -> list[User]:
    """Those who had no seat in it, did not propose it, and are not shut out or in conflict."""
    if arena is None:
        return list(people)
    state = ArenaState(arena)
    held = (s for s in state.seats if s.holder and s.role != AUDIENCE)
    involved = {
        s.holder.principal for s in held if s.holder and (s.is_current or s.accepted_version)
    }
    involved.add(arena.proposer.principal)
    settled = (models.Conflict.State.CLEARED, models.Conflict.State.LAPSED)
    involved.update(
        c.person.principal for c in state.conflicts if c.person and c.state not in settled
    )
    return [p for p in people if p.pk not in involved and not state.has_left_lab(p)]


def administrators() -> list[User]:
    return list(members().filter(is_superuser=True))


def visible_proposals(viewer: Viewer) -> QuerySet[Proposal]:
    """Once it is before the Senate, a proposal is seen with its arena."""
    unheard = Q(audience=Arena.Audience.PUBLIC)
    if isinstance(viewer, User):
        unheard |= Q(audience=Arena.Audience.MEMBERS) | Q(about__in=scopes.visible_arenas(viewer))
        if viewer.is_superuser or is_senator(viewer):
            unheard |= ~Q(about__in=scopes.shut_out_of(viewer))
    return Proposal.objects.filter(
        Q(arena__in=scopes.visible_arenas(viewer)) | (unheard & Q(arena=None))
    )


def visible_priorities(viewer: Viewer) -> QuerySet[Priority]:
    return Priority.objects.filter(proposal__in=visible_proposals(viewer))


def why_not_close(person: User, priority: Priority) -> Refusal | None:
    if not is_senator(person):
        return Refusal("not-senator", "Only a senator can close a priority.")
    if priority.closed_at:
        return Refusal("closed", "This priority is closed.")
    return why_suspended(person)


def why_not_offer_bounty(person: User, priority: Priority) -> Refusal | None:
    if not (is_senator(person) or person.pk == priority.proposal.proposer_id):
        return Refusal("not-senator", "A senator, or whoever proposed it, can make it a bounty.")
    if priority.closed_at:
        return Refusal("closed", "This priority is closed.")
    if priority.experiment_id is None:
        return Refusal("no-experiment", "This priority names no experiment yet.")
    if priority.live_bounty:
        return Refusal("has-bounty", "This priority already has a bounty.")
    return why_suspended(person)


def visible_appeals(viewer: Viewer) -> QuerySet[Appeal]:
    heard = Q(arena__in=scopes.visible_arenas(viewer))
    if not isinstance(viewer, User):
        return Appeal.objects.filter(heard)
    unheard = Q(about__in=scopes.officer_in(viewer, Kind.OMBUDSPERSON))
    unheard |= Q(state=Appeal.State.WAITING, outcome__arena__in=scopes.visible_arenas(viewer))
    return Appeal.objects.filter(heard | Q(appellant=viewer) | (unheard & Q(arena=None)))


def why_not_propose(person: User) -> Refusal | None:
    if not senate_sits():
        return Refusal("no-senate", "There is no Senate yet. An administrator appoints the first.")
    return why_suspended(person)


def why_not_sponsor(person: User, proposal: Proposal, concerned: Iterable[int]) -> Refusal | None:
    if proposal.state != Proposal.State.UNSPONSORED:
        return Refusal("moved-on", "This no longer needs a sponsor.")
    if not is_senator(person):
        return Refusal("not-senator", "Only a senator can sponsor a proposal.")
    if person.pk in concerned or not uninvolved([person], proposal.about):
        return Refusal("own-case", "This concerns you, so another senator must sponsor it.")
    return why_suspended(person)


def why_not_vote(person: User, sitting: Arena) -> Refusal | None:
    """Whoever hears an appeal must not prejudge it by voting on the same outcome."""
    if not plain_sql.column(HEARS_APPEALS, person.pk, spec.RoleRef.APPEALS_PANEL):
        return None
    appeals = Appeal.objects.filter(
        about__proposals_about__arena=sitting, state=Appeal.State.OPEN, sanction=None
    )
    hearing = person.seats.filter(role_ref=spec.RoleRef.APPEALS_PANEL, state=Seat.State.ACCEPTED)
    if hearing.filter(arena__in=appeals.values("arena")).exists():
        return Refusal("own-case", "You are hearing an appeal on this. Vote once that is over.")
    return None


def why_not_steer(person: User, proposal: Proposal) -> Refusal | None:
    """Amending or withdrawing it. An outcome that came by itself has nobody who can."""
    if proposal.state not in Proposal.PENDING:
        return Refusal("over", f"This has been {proposal.state}.")
    if person.pk not in (proposal.proposer_id, proposal.sponsor_id):
        return Refusal("not-yours", "Only its proposer or its sponsor can do that.")
    if proposal.arena and proposal.arena.has_voted:
        return Refusal("over", "The vote has been counted.")
    return why_suspended(person)


def appealed_outcome(arena: Arena) -> Outcome | None:
    """The last one that its own judges reached."""
    return arena.outcomes.filter(on_appeal="").last()


def is_moot(appeal: Appeal) -> bool:
    """Whether what it is against has gone in some other way."""
    if appeal.sanction_id:
        return Sanction.objects.filter(pk=appeal.sanction_id, lifted_at__isnull=False).exists()
    if appeal.outcome_id is None:
        return False
    gone = appeal.about.outcomes.latest("pk").state in (
        Outcome.State.VOID,
        Outcome.State.SUPERSEDED,
    )
    return gone or appealed_outcome(appeal.about) != appeal.outcome


def why_not_strike(person: User, proposal: Proposal) -> Refusal | None:
    if not scopes.holds_site_wide(person, Kind.MODERATOR) or person == proposal.proposer:
        return Refusal("not-presiding", "Only a moderator of the whole site can do that.")
    if proposal.arena_id or proposal.sponsor_id or not proposal.proposer_id or proposal.withheld:
        return Refusal("moved-on", "Only a proposal that no senator has taken up can be withheld.")
    return why_suspended(person)


def why_not_appeal(access: Access) -> Refusal | None:
    """A suspension does not stop an appeal."""
    person, arena = access.person, access.arena
    if person is None or arena.archived_at:
        return access.permissions.why_not_write()
    if access.procedure.convened:
        return Refusal("one-level", "There is no appeal from the Senate, or from an appeal.")
    if not any(role.may_appeal for role in access.member.own_roles):
        return Refusal("not-yours", "Only a party can appeal.")
    outcome = appealed_outcome(arena)
    if outcome is None or arena.status != Arena.Status.DECIDED:
        return Refusal("not-decided", "There is no standing outcome to appeal against.")
    if outcome.appeals.filter(appellant=person).exists():
        return Refusal(
            "one-level", "You have already appealed against this, and there is one level."
        )
    return _why_late(outcome.final_at)


def why_not_ask_again(access: Access) -> Refusal | None:
    if refusal := access.permissions.why_not_write():
        return refusal
    assert access.person is not None
    if access.visibility.is_spectator and not (
        access.member.is_officer or is_senator(access.person)
    ):
        return Refusal("not-yours", "This is for those who take part, and for senators.")
    return None


def why_not_record_money(person: User) -> Refusal | None:
    if not scopes.holds_site_wide(person, Kind.WALLET_STEWARD):
        return Refusal("not-presiding", "Only the site’s wallet steward records real money.")
    return why_suspended(person)


def why_not_appeal_sanction(person: User, sanction: Sanction) -> Refusal | None:
    if sanction.report_id is None:
        return Refusal("one-level", "The Senate imposed this. Only the Senate can lift it.")
    if Appeal.objects.filter(sanction=sanction).exists():
        return Refusal(
            "one-level", "You have already appealed against this, and there is one level."
        )
    if sanction.lifted_at:
        return Refusal("over", "This has been lifted.")
    hours = installed.policies()["appeal"].setting.model_dump()["window_hours"]
    return _why_late(sanction.at + timedelta(hours=hours))


def _why_late(deadline: datetime) -> Refusal | None:
    if clock.now() < deadline:
        return None
    message = f"The time to appeal ended on {in_words(deadline)}. The ombudsperson can grant leave."
    return Refusal("late", message)


def why_not_grant_leave(person: User, appeal: Appeal) -> Refusal | None:
    if appeal.state != Appeal.State.LATE:
        return Refusal("moved-on", "This does not need leave.")
    if person not in ombudspeople_for(appeal):
        return Refusal("not-presiding", "Only an ombudsperson with no part in it can grant leave.")
    return None


def ombudspeople_for(appeal: Appeal) -> list[User]:
    decider = appeal.sanction.by if appeal.sanction else ArenaState(appeal.about).presider
    ombudspeople = ArenaState(appeal.about).officers(Kind.OMBUDSPERSON)
    return [p for p in ombudspeople if p != decider and p.pk != appeal.appellant.principal]


def why_not_moderate(access: Access, said: Contribution | Comment | None = None) -> Refusal | None:
    """An archived arena can still be moderated."""
    if not access.member.holds(Kind.MODERATOR):
        return Refusal("not-presiding", "Only a moderator with no part in this can do that.")
    return _why_own(access, said)


def why_not_erase(access: Access, said: Contribution | Comment) -> Refusal | None:
    if not any(map(access.member.holds, Kind.values)):
        return Refusal("not-presiding", "Only an officer with no part in this can do that.")
    return _why_own(access, said)


def _why_own(access: Access, said: Contribution | Comment | None) -> Refusal | None:
    assert access.person is not None
    if said and said.author.principal == access.person.principal:
        return Refusal("own-case", "Nobody handles their own case.")
    return why_suspended(access.person)


def why_not_steward(access: Access, payout: Payout) -> Refusal | None:
    if not access.member.holds(Kind.WALLET_STEWARD) or (
        access.member.presides and access.arena.high_stakes
    ):
        return Refusal("not-presiding", "This is for a wallet steward who had no part in it.")
    assert access.person is not None
    payees = User.objects.filter(pk__in=[payee for payee, _ in payout.shares])
    if any(payee.principal == access.person.principal for payee in payees):
        return Refusal("own-case", "You would be paid, so another steward must do this.")
    heard = Seat.objects.filter(
        arena__appeal__about=access.arena, role_ref=spec.RoleRef.APPEALS_PANEL
    )
    if heard.filter(holder=access.person, has_spoken=True).exists():
        return Refusal("own-case", "You ruled on its appeal, so another steward must do this.")
    if payout.state != Payout.State.PROPOSED:
        return Refusal("settled", f"This payout has been {payout.state}.")
    return why_suspended(access.person)
