"""The policy as filters, for lists. Each says of many arenas what `Access` says of one."""

from typing import Any

from django.db.models import BooleanField, Exists, OuterRef, Q, QuerySet
from django.db.models.expressions import RawSQL

from arena.people.access import Viewer, kin
from arena.people.models import LabMember, User
from arena.people.subqueries import compiled
from arena.process.models import Action, Arena, Conflict, Hold, Office, Outcome, Seat
from arena.spec import AUDIENCE, RoleRef
from arena.spec.roles import INVOLVED


def bars_of(person: User) -> QuerySet[Conflict]:
    return Conflict.objects.filter(kin("person", person), Conflict.BARRING)


@compiled
def shut_out_of(person: User) -> QuerySet[Conflict, Any]:
    """By a conflict, or by having left the lab whose work it is."""
    barred = bars_of(person).filter(item=None).order_by().values("arena")
    return barred.union(_work_of(LabMember.FORMER & Q(person=person.principal)))


def visible_arenas(viewer: Viewer) -> QuerySet[Arena]:
    """As `sees_arena`."""
    public = Q(audience=Arena.Audience.PUBLIC)
    if not isinstance(viewer, User) or not viewer.is_active:
        return Arena.objects.filter(public)
    if viewer.guest_of:
        held = viewer.seats.exclude(state=Seat.State.ENDED).values("arena")
        return Arena.objects.filter(public | (Q(pk__in=held) & ~_shut_out(viewer)))
    let_in = (
        Q(audience=Arena.Audience.MEMBERS)
        | Q(proposer=viewer)
        | Q(pk__in=_in_their_labs(viewer))
        | Q(pk__in=_seated(viewer))
        | Q(pk__in=_offered(viewer))
        | _in_office(viewer, Office.Kind.values)
    )
    return Arena.objects.filter(public | (let_in & ~_shut_out(viewer)))


@compiled
def blinded_in(viewer: Viewer) -> QuerySet[Arena, Any]:
    """The arenas of which `sees_outcome` does not hold."""
    # If a parameter decided whether a partial index serves, SQLite would plan every list anew.
    is_extra = RawSQL(f"duty = '{Seat.Duty.EXTRA}'", [], BooleanField())
    extra = Seat.objects.filter(is_extra, has_spoken=False)
    extra = extra.exclude(state=Seat.State.ENDED).exclude(arena__status__in=Arena.OVER)
    if not isinstance(viewer, User):
        return Arena.objects.filter(pk__in=extra.values("arena")).values("pk")
    seated = viewer.seats.exclude(role=AUDIENCE).exclude(duty=Seat.Duty.EXTRA)
    there_before = (Q(pk__in=seated.values("arena")) | Q(proposer=viewer)) & ~_shut_out(viewer)
    on_an_item = Q(pk__in=bars_of(viewer).exclude(item=None).values("arena"))
    blinded = Q(pk__in=extra.values("arena")) & ~there_before
    return Arena.objects.filter(blinded | (on_an_item & ~_shut_out(viewer))).values("pk")


def holds_site_wide(person: User, kind: str) -> bool:
    return person.offices.filter(kind=kind, arena=None, ended_at=None).exists()


def officer_in(person: User, *kinds: str) -> QuerySet[Arena]:
    """As `holds`."""
    return Arena.objects.filter(_in_office(person, list(kinds)))


def presided_by(person: User) -> QuerySet[Arena]:
    """As `presides`."""
    return Arena.objects.filter(_presided(person))


def clerked_by(person: User) -> QuerySet[Arena]:
    """As `clerks`."""
    return Arena.objects.filter(_in_office(person, [Office.Kind.CLERK]) | _presided(person))


def run_by(person: User) -> QuerySet[Arena]:
    """As `is_officer`."""
    return Arena.objects.filter(_in_office(person, Office.Kind.values) | _presided(person))


def live_actions() -> QuerySet[Action]:
    """Those that are still to do, and of which `why_action_waits` says nothing."""
    held = Hold.objects.filter(arena=OuterRef("arena"), released_at=None)
    final = Outcome.objects.filter(arena=OuterRef("arena"), state=Outcome.State.FINAL)
    return Action.objects.filter(
        Q(arena__decided_at=None) | Q(arena__status=Arena.Status.DECIDED),
        ~Exists(held.filter(kind=Hold.Kind.APPEAL)),
        Q(irreversible=False) | Q(Exists(final), ~Exists(held)),
        done_at=None,
        lapsed_at=None,
    )


def followed_by(person: User) -> QuerySet[Seat]:
    """As `follows`."""
    known = Q(confidential_after=None) | Q(holder=person) | Q(arena__in=presided_by(person))
    return Seat.objects.filter(known)


def cases_for(person: User) -> QuerySet[Conflict]:
    """Those on which it is for this person to move, as `why_not_handle` and `why_not_rule`."""
    here = OuterRef("arena")
    presider = Seat.objects.filter(
        arena=here, role_ref=RoleRef.PRESIDING_OFFICER, state=Seat.State.ACCEPTED
    )
    neutral_presider = presider.filter(_free("holder")).exclude(holder=OuterRef("person"))
    kind = Office.Kind.CONFLICT_OFFICER
    appointed = Office.objects.filter(Q(arena=None) | Q(arena=here), kind=kind, ended_at=None)
    seated = Seat.objects.filter(arena=here, role_ref=kind, state=Seat.State.ACCEPTED)
    has_officer = Exists(appointed.filter(_free("holder"), holder__is_active=True)) | Exists(
        seated.filter(_free("holder"))
    )
    presides = Q(Exists(neutral_presider.filter(holder=person)))
    handles = Q(arena__in=officer_in(person, kind)) | (
        presides & ~has_officer & Q(for_officers=False)
    )
    stands_in = Q(arena__in=officer_in(person, Office.Kind.OMBUDSPERSON)) & ~Exists(
        neutral_presider
    )
    new = Q(state__in=[Conflict.State.SUGGESTED, Conflict.State.DISCLOSED])
    proposed = Q(state=Conflict.State.PROPOSED)
    theirs = Conflict.objects.filter((new & handles) | (proposed & (presides | stands_in)))
    own = Conflict.objects.filter(kin("person", person))
    theirs = theirs.exclude(arena__in=shut_out_of(person))
    return theirs.filter(arena__archived_at=None).exclude(pk__in=own)


def _free(holder: str) -> Q:
    """Within a subquery about a case: that this holder is not involved in the case's arena."""
    arena, person = OuterRef(OuterRef("arena")), OuterRef(holder)
    seats = Seat.objects.filter(
        Q(holder=person) | Q(holder__owner=person), arena=arena, role_ref__in=INVOLVED
    ).exclude(state=Seat.State.ENDED, accepted_version=None)
    bars = Conflict.objects.filter(
        Q(person=person) | Q(person__owner=person), Conflict.BARRING, arena=arena
    )
    left = LabMember.objects.filter(
        LabMember.FORMER, person=person, lab__arenas=arena, lab__arenas__audience=Arena.Audience.LAB
    )
    return Q(~Exists(seats), ~Exists(bars), ~Exists(left))


def free_to_see(person: User) -> QuerySet[Arena]:
    """For the admin, where a recusal hides even a public arena."""
    return visible_arenas(person).exclude(pk__in=_barred(person))


def visible_offices(person: User) -> QuerySet[Office]:
    return Office.objects.filter(Q(arena=None) | Q(arena__in=free_to_see(person)))


def may_invite_members(person: User) -> bool:
    site_wide = person.offices.filter(kind=Office.Kind.CLERK, arena=None, ended_at=None)
    return person.is_superuser or site_wide.exists()


def has_admin(viewer: Viewer) -> bool:
    """An administrator comes in to appoint officers, and sees no arena without an office."""
    if not isinstance(viewer, User) or not viewer.is_active:
        return False
    refs = [*Office.Kind.values, RoleRef.PRESIDING_OFFICER]
    seated = viewer.seats.filter(role_ref__in=refs, state=Seat.State.ACCEPTED)
    return viewer.is_superuser or viewer.offices.filter(ended_at=None).exists() or seated.exists()


def _shut_out(person: User) -> Q:
    return Q(pk__in=shut_out_of(person))


def _presided(person: User) -> Q:
    return Q(pk__in=_seated_as(person, RoleRef.PRESIDING_OFFICER)) & ~_shut_out(person)


def _in_office(person: User, kinds: list[str]) -> Q:
    offices = _site_wide(person, *kinds)
    held = Q(RawSQL(f"EXISTS ({offices.sql})", offices.params, BooleanField()))
    held |= Q(pk__in=_appointed_as(person, *kinds)) | Q(pk__in=_seated_as(person, *kinds))
    return held & ~(Q(pk__in=_took_part(person)) | Q(pk__in=_barred(person)))


def _work_of(membership: Q) -> QuerySet[Arena, Any]:
    """The unpublished arenas of the labs in which there is such a membership."""
    labs = LabMember.objects.filter(membership).values("lab")
    return Arena.objects.filter(audience=Arena.Audience.LAB, lab__in=labs).values("pk")


@compiled
def _in_their_labs(person: User) -> QuerySet[Arena, Any]:
    return _work_of(LabMember.CURRENT & Q(person=person))


@compiled
def _seated(person: User) -> QuerySet[Seat, Any]:
    theirs = Q(holder=person, walked_in=False) | Q(offered_to=person, holder=None)
    return Seat.objects.filter(theirs).exclude(state=Seat.State.ENDED).values("arena")


@compiled
def _offered(person: User) -> QuerySet[Seat, Any]:
    return Seat.objects.filter(state=Seat.State.OPEN, group__members=person).values("arena")


@compiled
def _seated_as(person: User, *refs: str) -> QuerySet[Seat, Any]:
    return person.seats.filter(role_ref__in=refs, state=Seat.State.ACCEPTED).values("arena")


@compiled
def _site_wide(person: User, *kinds: str) -> QuerySet[Office, Any]:
    return person.offices.filter(kind__in=kinds, ended_at=None, arena=None).values("pk")


@compiled
def _appointed_as(person: User, *kinds: str) -> QuerySet[Office, Any]:
    return person.offices.filter(kind__in=kinds, ended_at=None).exclude(arena=None).values("arena")


@compiled
def _took_part(person: User) -> QuerySet[Seat, Any]:
    seats = Seat.objects.filter(kin("holder", person), role_ref__in=INVOLVED)
    return seats.exclude(state=Seat.State.ENDED, accepted_version=None).values("arena")


@compiled
def _barred(person: User) -> QuerySet[Conflict, Any]:
    barred = bars_of(person).order_by().values("arena")
    return barred.union(_work_of(LabMember.FORMER & Q(person=person.principal)))
