"""Gold sets, for their curators and reviewers."""

from datetime import date
from typing import Any, Literal

from django.http import HttpRequest
from ninja import Field, Query, Schema

from arena.people.api.operations import In, Operations, Page, Paging, Scope, actor
from benchmarks.skills.actions import gold as actions
from benchmarks.skills.models import GoldSet
from benchmarks.skills.queries import gold as queries
from benchmarks.skills.reading import gold as reading

operation = Operations()
GOLD = "/gold/{int:gold}"


class BatchIn(In):
    tasks: list[dict[str, Any]] = Field(description="Each as a line of a file of gold tasks.")

    def checked(self) -> list[reading.Gold]:
        return reading.checked({f"Task {n}": one for n, one in enumerate(self.tasks, 1)})


class GoldIn(BatchIn):
    name: str
    family: str
    instructions: str
    labels: list[str] = []
    editor: int = Field(description="Who runs the peer review of this first batch.")


class ConfirmIn(In):
    prompt: str | None = None
    answer: str | None = None


class CuratorIn(In):
    curator: int


class GoldOut(Schema):
    id: int
    name: str
    family: str
    curator_id: int
    instructions: str
    labels: list[str]
    state: str
    review_id: int | None
    size: int
    hard: int = Field(description="How many are adversarial.")


class GoldTaskOut(Schema):
    id: int
    key: str
    prompt: str
    answer: str
    adversarial: bool
    parent_id: int | None
    perturbation: str


class ExposureOut(Schema):
    person: int
    occasion: str
    day: date
    with_answer: bool
    tasks: int


def _out(gold: GoldSet) -> GoldOut:
    return GoldOut.from_orm(queries.gold_set(gold.curator, gold.pk))


@operation("GET /gold", "gold.list", Scope.READ, Page[GoldOut])
def listed(request: HttpRequest, paging: Query[Paging]) -> Any:
    """The gold sets, without their tasks."""
    return paging.of(queries.sets(actor(request)))


@operation("POST /gold", "gold.create", Scope.MANAGE, GoldOut)
def create(request: HttpRequest, body: GoldIn) -> GoldOut:
    """Import a first batch. It needs a peer review and a Senate vote."""
    given = actions.NewSet(**body.dict(exclude={"tasks"}))
    return _out(actions.create(actor=actor(request), given=given, tasks=body.checked()))


@operation(f"GET {GOLD}/tasks", "gold.tasks", Scope.READ, Page[GoldTaskOut])
def tasks(
    request: HttpRequest,
    gold: int,
    paging: Query[Paging],
    state: Literal["live", "proposed", "retired"] = "live",
) -> Any:
    """Tasks with their answers, for the curator and the peer review. This is logged."""
    found = queries.gold_set(actor(request), gold)
    return paging.of(
        found.tasks.filter(state=state),
        lambda some: actions.read(actor=actor(request), gold=found, tasks=some),
    )


@operation(f"POST {GOLD}/tasks", "gold.add", Scope.MANAGE, GoldOut)
def add(request: HttpRequest, gold: int, body: BatchIn) -> GoldOut:
    """Add a batch to an approved set."""
    return _out(actions.add_batch(actor=actor(request), gold=gold, tasks=body.checked()))


@operation(f"POST {GOLD}/tasks/{{int:task}}/confirm", "gold.confirm", Scope.MANAGE)
def confirm(request: HttpRequest, gold: int, task: int, body: ConfirmIn) -> None:
    """Put a perturbed version in its original's place, with any mending."""
    actions.confirm(actor=actor(request), gold=gold, task=task, **body.dict())


@operation(f"POST {GOLD}/tasks/{{int:task}}/retire", "gold.retire", Scope.MANAGE)
def retire(request: HttpRequest, gold: int, task: int) -> None:
    """Take a task out of use, or turn a perturbed version down."""
    actions.retire(actor=actor(request), gold=gold, task=task)


@operation(f"GET {GOLD}/exposures", "gold.exposures", Scope.READ, Page[ExposureOut])
def exposures(request: HttpRequest, gold: int, paging: Query[Paging]) -> Any:
    """For the curator: who has seen how many tasks, and why."""
    return paging.of(queries.exposures(actor(request), queries.gold_set(actor(request), gold)))


@operation(f"POST {GOLD}/curator", "gold.change_curator", Scope.ADMINISTER)
def change_curator(request: HttpRequest, gold: int, body: CuratorIn) -> None:
    """Give a set to another curator."""
    actions.change_curator(actor=actor(request), gold=gold, curator=body.curator)
