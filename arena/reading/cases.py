"""Cases of conflict, as far as the viewer may know of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from django.db.models import QuerySet

from arena.people.access import kin
from arena.people.models import User
from arena.people.queries import interests_of
from arena.process.access import Access
from arena.process.access.scopes import officer_in
from arena.process.models import Conflict, Office


@dataclass(frozen=True)
class CaseMove:
    at: datetime
    by: str
    did: str
    reason: str


@dataclass(frozen=True)
class ConflictCase:
    key: str
    arena: int
    person: str
    roles: list[str]
    item: str
    state: str
    state_label: str
    source: str
    # The next three are for conflict officers. People read back only their own words.
    details: list[str]
    interests: list[str]
    trail: list[CaseMove]
    remedy: str
    proposal: str
    effect: str
    waits_for: str
    may_handle: bool
    may_rule: bool
    may_replace: bool

    @property
    def needs_viewer(self) -> bool:
        return self.may_handle or self.may_rule or self.may_replace


def queue(person: User) -> QuerySet[Conflict]:
    """A conflict officer's cases, across arenas, without their own."""
    theirs = Conflict.objects.filter(arena__in=officer_in(person, Office.Kind.CONFLICT_OFFICER))
    return theirs.exclude(pk__in=Conflict.objects.filter(kin("person", person)))


def awaiting(access: Access) -> list[Conflict]:
    """Those on which it is for the viewer to move."""

    def is_theirs(case: Conflict) -> bool:
        if case.state == Conflict.State.PROPOSED:
            return access.conflicts.why_not_rule(case) is None
        return case.state in Conflict.OPEN and access.conflicts.why_not_handle(case) is None

    return [case for case in access.state.conflicts if is_theirs(case)] if access.person else []


def cases(access: Access, only: Sequence[str] = ()) -> list[ConflictCase]:
    seen = [
        c
        for c in access.state.conflicts
        if access.conflicts.sees_case(c) and c.key in (only or [c.key])
    ]
    people = User.objects.in_bulk({step["by"] for case in seen for step in case.trail} - {None})
    seen.sort(key=lambda case: case.state not in Conflict.OPEN)
    return [_case(access, case, people) for case in seen]


def _case(access: Access, case: Conflict, people: dict[int, User]) -> ConflictCase:
    handles, own = access.member.handles(case), case.concerns(access.member.account)
    wrote_it = own and case.source == Conflict.Source.SELF
    named = (seat for seat in access.state.seats if own or not seat.walked_in)
    seats = [seat for seat in named if case.concerns(seat.holder) or seat.pk == case.seat_id]
    # Standing interests are told to appointed officers, and not to a presider who stands in.
    appointed = handles and access.member.holds(Office.Kind.CONFLICT_OFFICER)
    appointed = appointed and any(seat.accepted_version for seat in seats)
    told = not own or case.state == Conflict.State.MITIGATED
    return ConflictCase(
        key=case.key,
        arena=case.arena_id,
        person="You" if own else str(case.person or "Whoever follows the link"),
        roles=list(dict.fromkeys(access.procedure.role(seat.role).label for seat in seats)),
        item=access.state.titles.get(case.item, ""),
        state=case.state,
        state_label=case.get_state_display(),
        source=case.get_source_display() if handles else "",
        details=case.details.splitlines() if handles or wrote_it else [],
        interests=list(map(str, interests_of(case.person))) if appointed and case.person else [],
        trail=[
            CaseMove(
                datetime.fromisoformat(s["at"]),
                str(people.get(s["by"], "Crux")),
                s["did"],
                s["reason"],
            )
            for s in (case.trail if handles else [])
        ],
        remedy=case.get_remedy_display() if told else "",
        proposal=case.proposal if told else "",
        effect=_effect(case),
        waits_for=access.conflicts.awaited_for(case) if case.state in Conflict.OPEN else "",
        may_handle=access.conflicts.why_not_handle(case) is None,
        may_rule=access.conflicts.why_not_rule(case) is None,
        may_replace=access.conflicts.why_not_replace(case) is None,
    )


def _effect(case: Conflict) -> str:
    if case.state not in Conflict.OPEN:
        return ""
    if case.bars:
        return "Access is suspended meanwhile."
    return "Judging by this person waits for it." if case.blocks else "It blocks nothing."
