"""Benchmarks. Jurors answer their turns as in any arena."""

from dataclasses import asdict
from datetime import date
from typing import Any

from django.http import HttpRequest
from ninja import Field, Query, Schema

from arena.people.api.operations import In, Operations, Page, Paging, Scope, actor
from arena.web.api.shapes import entering
from benchmarks.skills import senate
from benchmarks.skills.actions import dispatch, juries, reviews
from benchmarks.skills.api.skills import SkillOut
from benchmarks.skills.queries import records
from governance.actions.appeals import Filing
from governance.api.discipline import AppealOut

operation = Operations()
BENCHMARK = "/benchmarks/{int:arena}"


class WindowIn(In):
    first: date
    last: date
    skill: int | None = None
    ground: str = Field(description="`procedure`, `conflict` or `proportion`.")
    statement: str


class Started(Schema):
    arena: int


@operation("POST /benchmarks", "benchmarks.start", Scope.ADMINISTER, Started)
def start(request: HttpRequest, body: dispatch.Budget) -> Started:
    """Benchmark a skill, drawn by lot from those that have gone longest unvalidated."""
    return Started(arena=dispatch.start(actor=actor(request), budget=body).pk)


@operation("GET /benchmarks/tasks", "benchmarks.tasks", Scope.PARTICIPATE, Page[dispatch.Sent])
def tasks(request: HttpRequest, paging: Query[Paging]) -> Any:
    """The tasks that wait for you, as the runner of a skill. Each exposure is logged."""
    runner = actor(request)
    return paging.of(
        dispatch.owed(runner),
        lambda some: [asdict(dispatch.hand_over(actor=runner, attempt=one)) for one in some],
    )


@operation("POST /benchmarks/tasks/{slug:key}", "benchmarks.answer", Scope.PARTICIPATE)
def answer(request: HttpRequest, key: str, body: dispatch.SkillReply) -> None:
    """Answer one, for good. You are not told whether it was right."""
    dispatch.answer(actor=actor(request), attempt=key, reply=body)


@operation("POST /benchmarks/appeals", "benchmarks.appeal", Scope.PARTICIPATE, AppealOut)
def appeal(request: HttpRequest, body: WindowIn) -> AppealOut:
    """Ask the Senate to invalidate the benchmarks that were settled in a window of days."""
    window = body.dict(include={"first", "last", "skill"})
    filing = Filing(body.ground, body.statement)
    return AppealOut.from_orm(senate.appeal_window(actor=actor(request), filing=filing, **window))


@operation(f"GET {BENCHMARK}", "benchmarks.get", Scope.READ, records.SkillRecord)
def get(request: HttpRequest, arena: int) -> Any:
    """Its record, once it is settled or over."""
    return asdict(records.record(records.visible_benchmark(entering(request, arena))))


@operation(f"GET {BENCHMARK}/evidence", "benchmarks.evidence", Scope.READ, dict[str, Any])
def evidence(request: HttpRequest, arena: int) -> Any:
    """For its jury: tasks, answers, counts, calibration, drift and reuse. This is logged."""
    found = juries.exhibit(entering(request, arena))
    shown = (
        asdict(found.performance) | {"calibration": found.performance.calibration.rows}
        if found.performance
        else {}
    )
    return {
        **shown,
        "reuse": list(map(asdict, found.reuse)),
        "facts": list(map(asdict, found.facts)),
    }


@operation(f"POST {BENCHMARK}/adopt", "benchmarks.adopt_patch", Scope.MANAGE, SkillOut)
def adopt(request: HttpRequest, arena: int) -> SkillOut:
    """As the skill's owner, make the patch that peer review accepted its next version."""
    return SkillOut.from_orm(reviews.adopt_patch(actor=actor(request), benchmark=arena))
