"""Disclosing a conflict, handling it, and ruling on it."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from arena.base import text
from arena.base.refusals import Invalid, NotFound, Refusal
from arena.base.text import reason_given
from arena.people.access import kin
from arena.people.models import User
from arena.people.queries import interests_of
from arena.process import facts
from arena.process.access import Access
from arena.process.actions import cases, results
from arena.process.actions.acting import acting, lock
from arena.process.actions.record import record
from arena.process.actions.recusing import recuse
from arena.process.actions.seating import Disclosure
from arena.process.models import Arena, Conflict, Seat

State = Conflict.State


def disclose(*, actor: User, arena: Arena, disclosure: Disclosure) -> None:
    """At any time, the outcome included. Stepping aside, or a direct benefit, needs no ruling."""
    with _casework(actor, arena) as access:
        access.require(access.conflicts.why_not_disclose())
        declare(actor, access, disclosure)


def declare(actor: User, access: Access, disclosure: Disclosure) -> None:
    """The caller holds the arena's lock, and has asked the policy."""
    arena, item = access.arena, _item(access, disclosure.item, actor)
    confirmed = interests_of(actor).filter(pk__in=disclosure.interests)
    if len(confirmed) != len(set(disclosure.interests)):
        raise Invalid("interests", "One of those is not among your declared interests.")
    written = text.checked(disclosure.details, field="conflict", most=cases.MOST_DETAILS)
    details = "\n".join(filter(None, [*map(str, confirmed), written]))
    for seat in arena.seats.filter(holder=actor, state=Seat.State.ACCEPTED, declared=False):
        if access.seats.must_disclose(seat):
            seat.declared = True
            seat.save(update_fields=["declared"])
            record(arena, facts.Declared(seat.role, actor.pk), by=actor)
    if disclosure.steps_aside or disclosure.direct_benefit:
        case = cases.open_case(arena, actor, details, by=actor, item=item)
        did = "Declared a direct benefit" if disclosure.direct_benefit else "Stepped aside"
        recuse(arena, case, did, "", by=actor)
    elif details:
        cases.open_case(arena, actor, details, by=actor, item=item)


def report(
    *,
    actor: User,
    arena: Arena,
    person: User,
    details: str,
    item: int | None = None,
    direct_benefit: bool = False,
) -> Conflict:
    """An officer opens a case about anyone who is no party here, other officers included."""
    with _casework(actor, arena) as access:
        access.require(access.conflicts.why_not_report())
        if person.principal == actor.principal:
            raise Refusal("own-case", "Disclose your own conflict, for someone else to handle.")
        held = (seat for seat in access.state.seats_of(person) if seat.is_current)
        if any(access.procedure.role(seat.role).is_party for seat in held):
            raise Invalid(
                "person", f"{person} is a party here, and is expected to have an interest."
            )
        if access.state.is_recused(person, _item(access, item, person)):
            raise Invalid("person", f"{person} is already recused.")
        details = text.checked(
            details, field="details", most=cases.MOST_DETAILS, missing="Say what the conflict is."
        )
        case = cases.open_case(access.arena, person, details, by=actor, item=item)
        if direct_benefit:
            recuse(access.arena, case, "Found a direct benefit", "", by=actor)
        return case


def clear(*, actor: User, arena: Arena, case: str, reason: str) -> None:
    with _casework(actor, arena) as access:
        found = case_named(access, case)
        access.require(access.conflicts.why_not_handle(found))
        reason = reason_given(reason, missing="Say why it is no conflict.")
        found.remedy = found.proposal = ""
        cases.move(found, State.CLEARED, "Cleared it", reason, by=actor)


def propose(
    *,
    actor: User,
    arena: Arena,
    case: str,
    remedy: str,
    reason: str,
    item: int | None = None,
    direct_benefit: bool = False,
) -> None:
    """A presiding officer who does the conflict officer's work has nobody to propose it to."""
    with _casework(actor, arena) as access:
        found = case_named(access, case)
        access.require(access.conflicts.why_not_handle(found))
        if remedy not in Conflict.Remedy.values:
            raise Invalid("remedy", f"Choose {text.listing(Conflict.Remedy.values, 'or')}.")
        if direct_benefit and remedy != Conflict.Remedy.RECUSE:
            raise Invalid("remedy", "A direct benefit cannot be mitigated.")
        if found.person is None and remedy == Conflict.Remedy.RECUSE:
            raise Invalid("remedy", "Nobody has followed this seat’s link yet. Revoke it instead.")
        found.remedy, found.item = remedy, _item(access, item, found.person) or found.item
        found.proposal = reason_given(reason, missing="Say what you propose, and why.")
        if direct_benefit:
            recuse(access.arena, found, "Found a direct benefit", found.proposal, by=actor)
            return
        did = f"Proposed a {found.get_remedy_display().lower()}"
        cases.move(found, State.PROPOSED, did, found.proposal, by=actor)
        if actor in access.conflicts.rulers_of(found):
            _adopt(access, found, "", actor)


def rule(*, actor: User, arena: Arena, case: str, agree: bool, reason: str) -> None:
    """A proposal that is turned down goes back to the conflict officer."""
    with _casework(actor, arena) as access:
        found = case_named(access, case)
        access.require(access.conflicts.why_not_rule(found))
        reason = reason_given(reason, missing="Give your reason.")
        if agree:
            _adopt(access, found, reason, actor)
            return
        suggested = found.source == Conflict.Source.CRUX
        found.remedy = found.proposal = ""
        before = State.SUGGESTED if suggested else State.DISCLOSED
        cases.move(found, before, "Sent the proposal back", reason, by=actor)


def suggest_anew(person: User) -> None:
    """Runs when a person's affiliations or interests change."""
    seats = Seat.objects.filter(kin("holder", person), arena__decided_at=None)
    live = seats.exclude(state=Seat.State.ENDED).exclude(arena__status__in=Arena.OVER)
    for arena in sorted(set(live.values_list("arena", flat=True))):
        with transaction.atomic():
            cases.suggest(lock(arena))


@contextmanager
def _casework(actor: User, arena: Arena) -> Iterator[Access]:
    with acting(actor, arena) as access:
        yield access
        results.hold_for_open_cases(access.arena)


def _adopt(access: Access, case: Conflict, reason: str, by: User) -> None:
    if case.remedy == Conflict.Remedy.RECUSE:
        recuse(access.arena, case, "Ruled for recusal", reason, by=by)
    else:
        cases.move(case, State.MITIGATED, "Ruled for the mitigation", reason, by=by)


def case_named(access: Access, key: str) -> Conflict:
    for case in access.state.conflicts:
        if case.key == key and access.conflicts.sees_case(case):
            return case
    raise NotFound


def _item(access: Access, item: int | None, person: User | None) -> int | None:
    if item is None:
        return None
    if not 1 <= item <= len(access.terms.items):
        raise Invalid("item", "There is no such item here.")
    roles = {seat.role for seat in access.state.seats_of(person)} if person else set()
    if any(p.is_secret and p.is_packed and roles & set(p.who) for p in access.procedure.phases):
        why = "An anonymous answer that lacks one item would show whose it is."
        raise Invalid("item", f"{why} Make this about the whole {access.procedure.words.arena}.")
    return item
