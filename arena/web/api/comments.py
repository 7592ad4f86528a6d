"""Comments, corrections, rulings, signals and requests."""

from typing import Any, Literal

from django.http import HttpRequest
from ninja import Field, Query, Schema

from arena.people.api.operations import In, Operations, Page, Paging, Scope, actor
from arena.process.actions import comments, requests
from arena.process.models import Comment
from arena.process.queries.requests import queue
from arena.reading.cards import comment_card, comment_cards
from arena.reading.outcome_status import signals
from arena.web.api.chairing import perform
from arena.web.api.shapes import ARENA, RemarkOut, entering

operation = Operations()


class TextIn(In):
    text: str


class CorrectionIn(TextIn):
    not_a_test: str = Field(
        "", description="The ref of a study that it cites, and that does not test the claim."
    )
    point: str = Field("", description="The label of the one point that it corrects.")


class CommentIn(TextIn):
    kind: Literal["discussion", "review", "critique", "question"] = "discussion"


class SignalIn(In):
    favours: bool
    item: int = 1


class SignalsOut(Schema):
    item: int
    text: str
    favour: int | None = Field(description="Null while the counts are kept from you.")
    against: int | None
    own: bool | None


class RequestOut(Schema):
    key: str
    handle: str
    text: str
    claimed_by: str
    question: str


def _said(request: HttpRequest, arena: int, comment: Comment) -> RemarkOut:
    return RemarkOut.from_orm(comment_card(entering(request, arena), comment))


@operation(f"POST {ARENA}/comments", "comments.create", Scope.PARTICIPATE, RemarkOut)
def create(request: HttpRequest, arena: int, body: CommentIn) -> RemarkOut:
    """Add to the discussion, or ask a question from the audience."""
    return _said(request, arena, perform(request, arena, comments.comment, **body.model_dump()))


@operation(f"GET {ARENA}/comments", "comments.list", Scope.READ, Page[RemarkOut])
def listing(request: HttpRequest, arena: int, paging: Query[Paging]) -> Any:
    """The discussion, questions and rulings that you may read."""
    return paging.of(comment_cards(entering(request, arena), *comments.FREESTANDING))


@operation(f"POST {ARENA}/rulings", "rulings.create", Scope.MANAGE, RemarkOut)
def rule(request: HttpRequest, arena: int, body: TextIn) -> RemarkOut:
    """Record a procedural ruling."""
    made = perform(request, arena, comments.comment, kind=Comment.Kind.RULING, text=body.text)
    return _said(request, arena, made)


@operation(
    f"POST {ARENA}/corrections/{{contribution}}", "turns.correct", Scope.PARTICIPATE, RemarkOut
)
def correct(request: HttpRequest, arena: int, contribution: str, body: CorrectionIn) -> RemarkOut:
    """Add a correction to your own contribution."""
    made = perform(request, arena, comments.correct, contribution=contribution, **body.model_dump())
    return _said(request, arena, made)


@operation(f"POST {ARENA}/signals", "signals.create", Scope.PARTICIPATE)
def signal(request: HttpRequest, arena: int, body: SignalIn) -> None:
    """Say whether you are for or against. A later signal replaces it."""
    perform(request, arena, comments.signal, **body.model_dump())


@operation(f"GET {ARENA}/signals", "signals.stats", Scope.READ, Page[SignalsOut])
def stats(request: HttpRequest, arena: int, paging: Query[Paging]) -> Any:
    """How many are for and against each item. Judges see that only with the outcome."""
    return paging.of(signals(entering(request, arena)))


@operation("GET /requests", "requests.list", Scope.READ, Page[RequestOut])
def waiting(request: HttpRequest, paging: Query[Paging]) -> Any:
    """Unanswered requests to your groups."""
    return paging.of(queue(actor(request)))


@operation("POST /requests/{key}/claim", "requests.claim", Scope.PARTICIPATE)
def claim(request: HttpRequest, key: str) -> None:
    """Take a request up, so that nobody else in the group does."""
    requests.claim(actor=actor(request), request=key)


@operation("POST /requests/{key}/answer", "requests.answer", Scope.PARTICIPATE)
def answer(request: HttpRequest, key: str, body: TextIn) -> None:
    """Answer it. The answer is shown with the turn that asked."""
    requests.answer(actor=actor(request), request=key, text=body.text)
