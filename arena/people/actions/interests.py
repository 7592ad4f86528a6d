"""Interests, which a person declares once and confirms wherever they judge."""

from collections.abc import Callable

from django.db import transaction

from arena.base import clock, text
from arena.base.hooks import Hook
from arena.base.refusals import Invalid, NotFound, Refusal
from arena.people import access, queries
from arena.people.models import Interest, User

MOST_INTERESTS = 100
# Upper packages are told when a person's ties change, in the same transaction.
ON_NEW_TIES = Hook[Callable[[User], None]]()


def ties_changed(person: User) -> None:
    for listener in ON_NEW_TIES:
        listener(person)


@transaction.atomic
def declare_interest(
    *, actor: User, kind: str, details: str, member: User | None = None, organisation: str = ""
) -> Interest:
    if kind not in Interest.Kind.values:
        raise Invalid("kind", f"Choose {text.listing(Interest.Kind.values, 'or')}.")
    if member == access.member(actor):
        raise Invalid("member", "Choose someone other than yourself.")
    if queries.interests_of(actor).count() >= MOST_INTERESTS:
        raise Refusal("too-many", f"You can have {MOST_INTERESTS} interests. End an old one first.")
    interest, _ = actor.interests.get_or_create(
        kind=kind,
        member=member,
        organisation=text.checked(text.one_line(organisation), field="organisation", most=200),
        details=text.checked(
            text.one_line(details), field="details", most=500, missing="Say what it is."
        ),
        ended_at=None,
    )
    ties_changed(actor)
    return interest


def end_interest(*, actor: User, interest: int) -> None:
    """What was confirmed in an arena stays with that arena's case."""
    if not queries.interests_of(actor).filter(pk=interest).update(ended_at=clock.now()):
        raise NotFound
