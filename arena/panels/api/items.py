"""A panel's items, their assignments and letters, and its draw."""

from typing import Any

from django.http import HttpRequest
from ninja import Field, Query, Schema

from arena.base.addresses import absolute
from arena.panels import actions
from arena.panels.queries import draws, letters
from arena.people.api.operations import In, Operations, Page, Paging, Scope
from arena.process.queries import assignments
from arena.reading import items
from arena.web.api.chairing import perform
from arena.web.api.shapes import ARENA, entering

operation = Operations()


class ListedItem(Schema):
    number: int
    text: str
    details: dict[str, str]
    state: str
    earlier: list[str] = Field(description="Its earlier wordings.")
    parent: int | None = Field(description="The item that it was split from.")
    recused: bool
    results: dict[str, str] = Field(description="What each result that you may see says of it.")


class ReviewOut(Schema):
    seat: str
    holder: str
    fit: str
    done: bool


class AssignedOut(Schema):
    item: int
    text: str
    reviews: list[ReviewOut]
    lacking: str = Field(description="Why it has too few reviewers, if it has.")


class AssignIn(In):
    seat: str
    instead_of: str = Field(default="", description="The seat that gives it up, if any does.")
    reason: str


class WithdrawalIn(In):
    reason: str


class LetterOut(Schema):
    item: int
    title: str
    name: str
    address: str
    decision: str
    standing: str
    feedback: list[str]
    link: str


class EntrantOut(Schema):
    number: int
    group: str
    result: str
    ticket: str


class DrawOut(Schema):
    commitment: str
    seed: str = Field(description="Empty until the outcome.")
    equal: bool
    entrants: list[EntrantOut]


@operation(f"GET {ARENA}/items", "items.list", Scope.READ, Page[ListedItem])
def listing(request: HttpRequest, arena: int, paging: Query[Paging]) -> Any:
    """Its items as they stand, with their lineage and latest results."""
    access = entering(request, arena)
    lines, feedback = items.lines(access), items.Feedback(access, access.procedure.results)

    def listed(line: items.ItemLine) -> dict[str, Any]:
        results = {one.title: one.about.working for one in feedback.beside(line.number)}
        return vars(line) | {
            "details": dict(line.details),
            "recused": line.barred,
            "results": results,
        }

    return paging.of(lines, lambda page: [*map(listed, page)])


@operation(f"GET {ARENA}/assignments", "items.assignments", Scope.READ, Page[AssignedOut])
def assigned(request: HttpRequest, arena: int, paging: Query[Paging]) -> Any:
    """Who reviews which item."""
    found = assignments.assignments(entering(request, arena))
    return paging.of(found.items if found else [])


@operation(f"POST {ARENA}/items/{{int:item}}/assign", "items.assign", Scope.MANAGE)
def assign(request: HttpRequest, arena: int, item: int, body: AssignIn) -> None:
    """Override the assignment of one item."""
    perform(request, arena, actions.assign, item=item, **body.model_dump())


@operation(f"POST {ARENA}/items/{{int:item}}/withdraw", "items.withdraw", Scope.MANAGE)
def withdraw(request: HttpRequest, arena: int, item: int, body: WithdrawalIn) -> None:
    """Record that an award was declined. The reserves move up."""
    perform(request, arena, actions.withdraw_item, item=item, reason=body.reason)


@operation(f"GET {ARENA}/letters", "items.letters", Scope.READ, Page[LetterOut])
def all_letters(request: HttpRequest, arena: int, paging: Query[Paging]) -> Any:
    """Each applicant's letter, once the results are released."""
    written = letters.letters(entering(request, arena))
    return paging.of([vars(one) | {"link": absolute(request, one.path)} for one in written])


@operation(f"GET {ARENA}/draw", "arenas.draw", Scope.READ, DrawOut)
def draw(request: HttpRequest, arena: int) -> Any:
    """The pool in the order that it was drawn, and what it takes to repeat that."""
    return draws.drawing(entering(request, arena))
