"""Interests, and cases of conflict."""

from typing import Annotated, Any

from django.http import HttpRequest
from ninja import Field, Query, Schema

from arena.people import actions as people
from arena.people.api.operations import In, Operations, Page, Paging, Scope, actor, spelt_out
from arena.people.api.people import person_named
from arena.people.models import Interest
from arena.people.queries import interests_of
from arena.process.actions import conflicts
from arena.process.models import Conflict
from arena.reading.cases import cases
from arena.web.api.chairing import perform
from arena.web.api.shapes import ARENA, CASE, ReasonIn, entering

operation = Operations()


class InterestIn(In):
    kind: Annotated[Interest.Kind, spelt_out(Interest.Kind)]
    details: str
    member_ref: str = ""
    organisation: str = ""


class InterestOut(Schema):
    id: int
    kind: str
    text: str

    @classmethod
    def of(cls, interest: Interest) -> "InterestOut":
        return cls(id=interest.pk, kind=interest.kind, text=str(interest))


class CaseOut(Schema):
    key: str
    person: str
    item: str
    state: str
    details: list[str] = Field(description="For conflict officers, and whoever wrote them.")
    remedy: str
    proposal: str
    waits_for: str


class ConflictFindingIn(In):
    item: int | None = None
    direct_benefit: bool = Field(default=False, description="Recuses them at once.")


class CaseIn(ConflictFindingIn):
    actor_ref: str
    details: str


class RemedyIn(ConflictFindingIn):
    remedy: Conflict.Remedy
    reason: str


class CaseRulingIn(ReasonIn):
    agree: bool


@operation("GET /interests", "interests.list", Scope.READ, Page[InterestOut])
def interests(request: HttpRequest, paging: Query[Paging]) -> Any:
    """The interests that you have declared."""
    return paging.of(interests_of(actor(request)), lambda page: [*map(InterestOut.of, page)])


@operation("POST /interests", "interests.declare", Scope.PARTICIPATE, InterestOut)
def declare(request: HttpRequest, body: InterestIn) -> InterestOut:
    """Declare an interest once, to confirm it wherever you judge."""
    member = person_named(body.member_ref, "member_ref") if body.member_ref else None
    given = body.model_dump(exclude={"member_ref"})
    return InterestOut.of(people.declare_interest(actor=actor(request), member=member, **given))


@operation("POST /interests/{int:interest}/end", "interests.end", Scope.PARTICIPATE)
def end(request: HttpRequest, interest: int) -> None:
    """Say that an interest no longer holds."""
    people.end_interest(actor=actor(request), interest=interest)


@operation(f"GET {ARENA}/conflicts", "conflicts.list", Scope.READ, Page[CaseOut])
def listing(request: HttpRequest, arena: int, paging: Query[Paging]) -> Any:
    """The cases that you handle, rule on or are the subject of."""
    return paging.of(cases(entering(request, arena)))


@operation(f"POST {ARENA}/conflicts", "conflicts.report", Scope.MANAGE)
def report(request: HttpRequest, arena: int, body: CaseIn) -> None:
    """As a conflict officer, open a case about someone."""
    person = person_named(body.actor_ref, "actor_ref")
    given = body.model_dump(exclude={"actor_ref"})
    perform(request, arena, conflicts.report, person=person, **given)


@operation(f"POST {CASE}/clear", "conflicts.clear", Scope.MANAGE)
def clear(request: HttpRequest, arena: int, key: str, body: ReasonIn) -> None:
    """Find that it is no conflict."""
    perform(request, arena, conflicts.clear, case=key, reason=body.reason)


@operation(f"POST {CASE}/propose", "conflicts.propose", Scope.MANAGE)
def propose(request: HttpRequest, arena: int, key: str, body: RemedyIn) -> None:
    """Propose a mitigation or a recusal."""
    perform(request, arena, conflicts.propose, case=key, **body.model_dump())


@operation(f"POST {CASE}/rule", "conflicts.rule", Scope.MANAGE)
def rule(request: HttpRequest, arena: int, key: str, body: CaseRulingIn) -> None:
    """As the presiding officer or ombudsperson, adopt a proposal or send it back."""
    perform(request, arena, conflicts.rule, case=key, **body.model_dump())
