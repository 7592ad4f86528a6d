"""What the Senate's business needs from one person. Votes are turns, and so are listed already."""

from collections.abc import Iterator

from django.db.models import Exists, OuterRef, QuerySet
from django.urls import reverse

from arena.engine import ArenaState, Hold, Office, Outcome, scopes
from arena.people.models import User
from arena.reading.vacancies import Vacancy
from arena.reading.waiting import Duty
from governance import access as policy
from governance.models import Appeal, Payout, Proposal
from governance.queries.moderation import erasures_for, reports_for


def payouts_for(person: User) -> QuerySet[Payout]:
    arenas = scopes.officer_in(person, Office.Kind.WALLET_STEWARD).exclude(
        pk__in=scopes.blinded_in(person)
    )
    return Payout.objects.filter(arena__in=arenas)


def duties(person: User) -> Iterator[Duty]:
    if policy.is_senator(person):
        for proposal in policy.visible_proposals(person).filter(state=Proposal.State.UNSPONSORED):
            yield Duty("Needs a sponsor", proposal.title, proposal.get_absolute_url())
    holds_office = person.offices.filter(ended_at=None).exists()
    if holds_office or person.seats.filter(role_ref=Office.Kind.WALLET_STEWARD).exists():
        yield from _payouts(person)
    if not holds_office:
        return
    queue = reverse("moderation")
    for report in reports_for(person).filter(closed_by=None).select_related("arena"):
        yield Duty("Something was reported", report.arena.question, queue)
    for erasure in erasures_for(person).exclude(by=person).select_related("arena"):
        yield Duty("An erasure needs a second officer", erasure.arena.question, queue)
    for appeal in policy.visible_appeals(person).filter(state=Appeal.State.LATE):
        if policy.why_not_grant_leave(person, appeal) is None:
            yield Duty("A late appeal asks for leave", appeal.title, appeal.get_absolute_url())


def _payouts(person: User) -> Iterator[Duty]:
    final = Outcome.objects.filter(arena=OuterRef("arena"), state=Outcome.State.FINAL)
    held = Hold.objects.filter(arena=OuterRef("arena"), released_at=None)
    ready = payouts_for(person).filter(Exists(final), ~Exists(held), state=Payout.State.PROPOSED)
    for payout in ready.select_related("arena"):
        yield Duty("A payout is ready to release", payout.arena.question, reverse("treasury"))


def no_steward(state: ArenaState) -> Iterator[Vacancy]:
    final = state.outcome is not None and state.outcome.state == Outcome.State.FINAL
    if final and not state.officers(Office.Kind.WALLET_STEWARD):
        proposed = state.arena.payouts.filter(state=Payout.State.PROPOSED)
        yield from [Vacancy("The payout", "a wallet steward")] * proposed.exists()
