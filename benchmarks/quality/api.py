"""The quality of a debate. Assessors answer their turns as in any arena."""

from datetime import datetime
from typing import Any

from django.http import HttpRequest
from ninja import Field, Schema

from arena.base.refusals import NotFound, Refusal
from arena.people.api.operations import Operations, Scope, actor
from arena.people.queries import members
from arena.web.api.shapes import entering
from benchmarks.quality import actions
from benchmarks.quality.queries import scores

operation = Operations()


class PartOut(Schema):
    label: str
    percent: str | None = Field(description="Null where it is left out of the mean.")
    working: str
    only_lowers: bool = Field(description="It is not in the mean, and multiplies it.")


class RemarkScoreOut(Schema):
    title: str = Field(validation_alias="said.title")
    address: str = Field(validation_alias="said.address")
    score: str
    working: str
    parts: list[PartOut]


class SequelOut(Schema):
    kind: str
    title: str
    address: str


class QualityOut(Schema):
    state: str = Field(description="`unrated`, `being assessed` or `rated`.")
    review: int | None = Field(description="The arena in which it is assessed.")
    score: str | None
    working: str
    parts: list[PartOut]
    sequels: list[SequelOut]
    provisional_until: datetime | None
    remarks: list[RemarkScoreOut] = Field(description="Its points and comments, the best first.")


class AssessedOut(Schema):
    n: int
    mean: str | None = None
    strengths: dict[str, int] = {}
    failings: dict[str, int] = {}


@operation("GET /arenas/{int:arena}/quality", "quality.get", Scope.READ, QualityOut)
def get(request: HttpRequest, arena: int) -> QualityOut:
    """A finished debate's score, and its working."""
    if (found := scores.quality(entering(request, arena))) is None:
        raise Refusal("not-decided", "Only a finished debate can be assessed.")
    return QualityOut.from_orm(found)


@operation("POST /arenas/{int:arena}/quality", "quality.ask", Scope.PARTICIPATE, QualityOut)
def ask(request: HttpRequest, arena: int) -> Any:
    """Have assessors drawn."""
    made = actions.ask_for_review(actor=actor(request), arena=entering(request, arena).arena)
    return QualityOut.from_orm(scores.Quality("being assessed", made.pk))


@operation("GET /people/{int:person}/quality", "quality.of", Scope.READ, AssessedOut)
def of(request: HttpRequest, person: int) -> AssessedOut:
    """Someone's assessed turns, in the debates that you can see. Anonymous ones never count."""
    reader, shown = actor(request), members().filter(pk=person).first()
    if shown is None or reader.guest_of:
        raise NotFound
    if (found := scores.record_of(reader, shown)) is None:
        return AssessedOut(n=0)
    marks = {"strengths": dict(found.strengths), "failings": dict(found.failings)}
    return AssessedOut(n=found.n, mean=found.mean, **marks)
