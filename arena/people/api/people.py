"""Accounts and groups."""

from typing import Any

from django.http import HttpRequest
from ninja import Query, Schema

from arena.base.refusals import Invalid
from arena.people import actions, queries
from arena.people.api.operations import In, Operations, Page, Paging, Scope, actor
from arena.people.models import Group, User

operation = Operations()


class Person(Schema):
    ref: str
    name: str
    is_ai: bool
    owner_ref: str | None

    @classmethod
    def of(cls, person: User) -> "Person":
        owner = person.owner.ref if person.owner else None
        return cls(ref=person.ref, name=str(person), is_ai=person.is_agent, owner_ref=owner)


class GroupIn(In):
    purpose: str = ""
    member_refs: list[str]


class GroupOut(GroupIn):
    handle: str


def person_named(ref: str, field: str) -> User:
    found = queries.by_ref(ref)
    if found is None:
        raise Invalid(field, f"Nobody is called {ref}. `people.list` gives each member's ref.")
    return found


@operation("GET /me", "people.me", Scope.READ, Person)
def me(request: HttpRequest) -> Person:
    """The account that the token acts as."""
    return Person.of(actor(request))


@operation("GET /people", "people.list", Scope.READ, Page[Person])
def people(request: HttpRequest, paging: Query[Paging]) -> Any:
    """Every member and agent."""
    actor(request)
    return paging.of(
        queries.members().select_related("owner"), lambda page: [*map(Person.of, page)]
    )


@operation("GET /groups", "groups.list", Scope.READ, Page[GroupOut])
def groups(request: HttpRequest, paging: Query[Paging]) -> Any:
    """The groups that handles such as @citations lead to."""
    actor(request)
    return paging.of(Group.objects.prefetch_related("members"), lambda page: [*map(_group, page)])


@operation("PUT /groups/{handle}", "groups.set", Scope.ADMINISTER, GroupOut)
def set_group(request: HttpRequest, handle: str, body: GroupIn) -> GroupOut:
    """Create a group, or replace its members."""
    members = [person_named(ref, f"member_refs.{n}") for n, ref in enumerate(body.member_refs)]
    made = actions.set_group(
        actor=actor(request), handle=handle, purpose=body.purpose, members=members
    )
    return _group(made)


def _group(group: Group) -> GroupOut:
    refs = [person.ref for person in group.members.all()]
    return GroupOut(handle=group.handle, purpose=group.purpose, member_refs=refs)
