"""Founding a lab, and who is in it. The lab's lock is taken before any arena's."""

from django.db import transaction
from django.urls import reverse

from arena.base import clock, text
from arena.base.refusals import Invalid, Refusal, or_not_found
from arena.engine import Access
from arena.labs import access as policy
from arena.labs import queries
from arena.labs.actions import publishing
from arena.labs.actions.leaving import release_seats
from arena.notices.actions import notify, take_back_notices
from arena.notices.models import Notice
from arena.people.access import in_good_standing, labs_of, member
from arena.people.models import Lab, LabMember, User

MOST_NAME, MOST_PURPOSE = 120, 1000
MOST_LABS, MOST_MEMBERS = 20, 200


@transaction.atomic
def found(*, actor: User, name: str, purpose: str = "") -> Lab:
    """Its founder is its first lead."""
    User.objects.select_for_update(no_key=True).get(pk=in_good_standing(actor).pk)
    if actor.is_agent or actor.guest_of:
        raise Refusal("no-agents", "Only a person with an account can found a lab.")
    _require_room(actor)
    lab = Lab()
    _describe(actor, lab, name, purpose)
    lab.members.create(person=actor, invited_by=actor, is_lead=True, joined_at=clock.now())
    return lab


@transaction.atomic
def describe(*, actor: User, lab: int, name: str, purpose: str = "") -> Lab:
    led = _led(actor, lab)
    _describe(actor, led, name, purpose)
    return led


@transaction.atomic
def invite(*, actor: User, lab: int, person: User) -> None:
    led = _led(actor, lab)
    if queries.roster(led).filter(person=person).exists():
        raise Invalid("person", f"{person} is already a member, or invited.")
    if not queries.invitable(led).filter(pk=person.pk).exists():
        raise Invalid("person", "Only a person with an account can join. An agent is given seats.")
    if queries.roster(led).count() >= MOST_MEMBERS:
        raise Refusal("full", f"A lab has {MOST_MEMBERS} members and invitations at most.")
    led.members.create(person=person, invited_by=actor)
    notify([person], None, Notice.Kind.RULES, "You are invited to a lab", path=reverse("labs"))


@transaction.atomic
def answer_invitation(*, actor: User, lab: int, joins: bool) -> None:
    _lock(lab)
    invited = queries.invitations(member(actor)).filter(lab=min(lab, policy.LARGEST_ID))
    own = or_not_found(invited.first())
    if not joins:
        _end(own, by=actor)
        return
    _require_room(in_good_standing(actor))
    own.lab.members.filter(person=actor).exclude(pk=own.pk).delete()
    own.joined_at = clock.now()
    own.save()


@transaction.atomic
def set_lead(*, actor: User, lab: int, person: int, is_lead: bool) -> None:
    changed = _listed(_led(actor, lab), person)
    if changed.joined_at is None:
        raise Refusal("moved-on", f"{changed.person} has not joined yet.")
    Access.require(None if is_lead else policy.why_not_step_down(changed))
    if not is_lead and not changed.lab.members.filter(LabMember.CURRENT).exclude(pk=changed.pk):
        raise Refusal("last-lead", "You are its only member, so you lead it.")
    changed.is_lead = is_lead
    changed.save()


@transaction.atomic
def remove(*, actor: User, lab: int, person: int) -> None:
    """Anyone may remove themself. A lead removes anyone, or takes an invitation back."""
    _lock(lab)
    own = policy.own_lab(member(actor), lab)
    Access.require(None if person == actor.pk else policy.why_not_lead(actor, own))
    gone = _listed(own, person)
    Access.require(policy.why_not_step_down(gone))
    _end(gone, by=actor)
    if gone.joined_at is None:
        return
    if not own.members.filter(LabMember.CURRENT).exists():
        for invited in own.members.filter(LabMember.INVITED):
            _end(invited, by=actor)
    release_seats(own, gone.person)
    take_back_notices(gone.person, own.pk)
    if gone.person != actor:
        said = f"You are no longer in the lab “{own.name}”"
        notify([gone.person], None, Notice.Kind.RULES, said, path=reverse("labs"))


def leave_all(person: User) -> None:
    """For an account that is closing. Where they were the last lead, the most senior takes over."""
    for own in person.lab_memberships.filter(ended_at=None).order_by("lab"):
        _lock(own.lab_id)
        if own.joined_at is None:
            _end(own, by=person)
            continue
        if policy.why_not_step_down(own):
            others = own.lab.members.filter(LabMember.CURRENT).exclude(pk=own.pk)
            others.filter(pk=others.earliest("joined_at", "pk").pk).update(is_lead=True)
        remove(actor=person, lab=own.lab_id, person=person.pk)
    for consent in queries.unanswered(person):
        publishing.answer(actor=person, arena=consent.request.arena, agrees=False)


def _describe(actor: User, lab: Lab, name: str, purpose: str) -> None:
    lab.name = text.checked(text.one_line(name), field="name", most=MOST_NAME, missing="Name it.")
    lab.purpose = text.checked(purpose, field="purpose", most=MOST_PURPOSE)
    if any(
        other != lab and other.name.casefold() == lab.name.casefold() for other in labs_of(actor)
    ):
        raise Invalid("name", "You are already in a lab of that name.")
    lab.save()


def _require_room(person: User) -> None:
    if labs_of(person).count() >= MOST_LABS:
        raise Refusal("too-many", f"You are in {MOST_LABS} labs, which is the most.")


def _lock(lab: int) -> None:
    Lab.objects.select_for_update(no_key=True).filter(pk=min(lab, policy.LARGEST_ID)).first()


def _led(actor: User, lab: int) -> Lab:
    _lock(lab)
    own = policy.own_lab(member(actor), lab)
    Access.require(policy.why_not_lead(actor, own))
    return own


def _listed(lab: Lab, person: int) -> LabMember:
    return or_not_found(queries.roster(lab).filter(person=min(person, policy.LARGEST_ID)).first())


def _end(membership: LabMember, *, by: User) -> None:
    membership.ended_at, membership.ended_by = clock.now(), by
    membership.save()
