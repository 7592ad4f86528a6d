"""Experiments, commitments and results."""

from datetime import datetime
from decimal import Decimal
from typing import Annotated, Any

from django.http import HttpRequest
from django.http.response import HttpResponseBase
from ninja import Field, File, Form, Query, Schema, UploadedFile

from arena.experiments.actions import planning, results
from arena.experiments.downloads import data_of
from arena.experiments.queries import reading
from arena.experiments.queries.origins import ExperimentOrigin
from arena.knowledge.api.artifacts import AUDIENCES
from arena.people.api.operations import In, Operations, Page, Paging, Scope, actor, viewer
from arena.people.api.people import person_named

operation = Operations()
ONE = "/experiments/{int:experiment}"
Id = Annotated[int, Field(ge=1, lt=10**9)]


class PlanIn(In):
    title: str
    design: str
    positive: str = Field(description="What counts as a positive result.")
    audience: str = Field(description=f"{AUDIENCES} Or `arena`, for one from an invited arena.")
    favours: bool = Field(default=True, description="Whether that would count for the claim.")
    cost: Decimal | None = None
    currency: str = Field(default="", description="Three letters, such as EUR.")
    weeks: int | None = None

    def plan(self) -> planning.Plan:
        return planning.Plan(**self.model_dump(include=set(PlanIn.model_fields)))


class ExperimentIn(PlanIn):
    hypothesis: Id | None = None
    crux: Id | None = None
    arena: Id | None = Field(default=None, description="It settles that arena's hypothesis.")
    suggestion: str = Field(default="", description="With `arena`: a `key` from the brief.")


class NewOwnerIn(In):
    owner_ref: str = Field(description="Such as user:ada.")


class DroppingIn(In):
    reason: str


class CommitmentIn(In):
    version: int = Field(description="Of the design that you read.")
    side: str = Field(description="`for`, `against` or `undecided`.")
    would_change: str = Field(description="What result would change your mind.")
    likely: int = Field(description="The chance of a positive result, out of 100.")
    if_positive: int = Field(description="Your belief in the claim after that, out of 100.")
    if_negative: int


class ResultIn(In):
    finding: str = Field(description="`positive`, `negative` or `inconclusive`.")
    summary: str
    data_at: str = Field(default="", description="A DOI, a dataset's number or a web address.")
    reason: str = Field(default="", description="For a correction.")


class LaterBeliefIn(In):
    belief: int
    reason: str = Field(default="", description="Needed if you are over 10 points from your word.")


class CommitmentOut(Schema):
    person: str
    side: str
    would_change: str
    likely: int
    if_positive: int
    if_negative: int
    belief: int = Field(description="When it was made. It follows from the three above.")
    promised: int | None = Field(description="Where they said that the result would leave them.")
    belief_now: int | None
    reason: str


class ExperimentResultOut(Schema):
    finding: str
    summary: str
    data_at: str
    file_name: str
    digest: str = Field(description="The file's SHA-256.")
    reason: str
    at: datetime


class ExperimentOut(Schema):
    id: int
    ref: str
    title: str
    design: str
    positive: str
    favours: bool
    version: int
    cost: Decimal | None
    currency: str
    weeks: int | None
    owner: str
    audience: str
    state: str
    why_dropped: str
    hypothesis: int | None
    crux: int | None
    learning: float | None = Field(description="Expected movement of belief, in points of 100.")
    commitments: list[CommitmentOut]
    results: list[ExperimentResultOut] = Field(description="The last one stands.")


def experiment_out(found: reading.ExperimentView) -> ExperimentOut:
    row = found.row
    own = ("id", "ref", *planning.DESIGN, "version", "cost", "currency", "weeks", "state")
    return ExperimentOut(
        **{name: getattr(row, name) for name in (*own, "why_dropped")},
        owner=str(row.owner),
        audience=row.audience_key,
        hypothesis=found.question.id if found.question else None,
        crux=found.crux.id if found.crux else None,
        learning=round(float(found.learning.points), 2) if found.learning else None,
        commitments=list(map(_commitment, found.commitments)),
        results=list(map(ExperimentResultOut.from_orm, found.results)),
    )


def _commitment(one: reading.CommitmentView) -> CommitmentOut:
    said = ("side", "would_change", "likely", "if_positive", "if_negative")
    return CommitmentOut(
        **{name: getattr(one.row, name) for name in said},
        person=str(one.row.person),
        belief=int(one.belief),
        promised=one.promised,
        belief_now=one.answer.belief if one.answer else None,
        reason=one.answer.reason if one.answer else "",
    )


@operation("GET /experiments", "experiments.list", Scope.READ, Page[ExperimentOut])
def listing(request: HttpRequest, paging: Query[Paging], q: str = "", state: str = "") -> Any:
    """Search them. `state` is `planned`, `running`, `reported` or `dropped`."""
    who = viewer(request)
    found = reading.search(who, q, state)
    return paging.of(found, lambda part: list(map(experiment_out, reading.described(who, part))))


@operation("POST /experiments", "experiments.create", Scope.PARTICIPATE, ExperimentOut)
def create(request: HttpRequest, body: ExperimentIn) -> ExperimentOut:
    """Plan one. Give the `hypothesis`, the `crux` or the `arena` that it comes from."""
    origin = ExperimentOrigin(body.hypothesis, body.crux, body.arena, body.suggestion)
    return get(request, planning.propose(actor=actor(request), origin=origin, plan=body.plan()).pk)


def get(request: HttpRequest, experiment: int) -> ExperimentOut:
    """One, with its commitments and results."""
    return experiment_out(reading.experiment(viewer(request), experiment))


operation(f"GET {ONE}", "experiments.get", Scope.READ, ExperimentOut)(get)


@operation(f"POST {ONE}/plan", "experiments.revise", Scope.PARTICIPATE, ExperimentOut)
def revise(request: HttpRequest, experiment: int, body: PlanIn) -> ExperimentOut:
    """Replace the plan of one of yours. A change of design ends its commitments."""
    planning.revise(actor=actor(request), experiment=experiment, plan=body.plan())
    return get(request, experiment)


@operation(f"POST {ONE}/owner", "experiments.hand_over", Scope.PARTICIPATE)
def hand_over(request: HttpRequest, experiment: int, body: NewOwnerIn) -> None:
    """Give one of yours to someone who can see it."""
    planning.hand_over(
        actor=actor(request), experiment=experiment, owner=person_named(body.owner_ref, "owner_ref")
    )


@operation(f"POST {ONE}/start", "experiments.start", Scope.PARTICIPATE)
def start(request: HttpRequest, experiment: int) -> None:
    """That fixes its design, and closes commitments."""
    planning.start(actor=actor(request), experiment=experiment)


@operation(f"POST {ONE}/drop", "experiments.drop", Scope.PARTICIPATE)
def drop(request: HttpRequest, experiment: int, body: DroppingIn) -> None:
    """It stays on record, with the reason."""
    planning.drop(actor=actor(request), experiment=experiment, reason=body.reason)


@operation(f"POST {ONE}/commitments", "experiments.commit", Scope.PARTICIPATE)
def commit(request: HttpRequest, experiment: int, body: CommitmentIn) -> None:
    """Before it runs, say what result would change your mind, and how far."""
    commitment = results.NewCommitment(**body.model_dump(exclude={"version"}))
    results.commit(
        actor=actor(request), experiment=experiment, version=body.version, commitment=commitment
    )


@operation(f"POST {ONE}/commitments/show", "experiments.show_commitment", Scope.PARTICIPATE)
def show_commitment(request: HttpRequest, experiment: int) -> None:
    """Show yours to the experiment's audience, if that has widened since you made it."""
    results.show_commitment(actor=actor(request), experiment=experiment)


@operation(f"POST {ONE}/commitments/answer", "experiments.answer", Scope.PARTICIPATE)
def answer(request: HttpRequest, experiment: int, body: LaterBeliefIn) -> None:
    """Say where the result leaves you."""
    results.answer(actor=actor(request), experiment=experiment, **body.model_dump())


@operation(f"POST {ONE}/results", "experiments.report", Scope.PARTICIPATE)
def report(request: HttpRequest, experiment: int, body: ResultIn) -> None:
    """Report or correct the result of one of yours, whose data are elsewhere."""
    result = results.ReportedResult(**body.model_dump())
    results.report(actor=actor(request), experiment=experiment, result=result)


@operation(f"POST {ONE}/results/file", "experiments.report_with_file", Scope.PARTICIPATE)
def report_with_file(
    request: HttpRequest, experiment: int, body: Form[ResultIn], file: File[UploadedFile]
) -> None:
    """The same as a form, with a file of up to 50 MB."""
    result = results.ReportedResult(**body.model_dump(), file=file)
    results.report(actor=actor(request), experiment=experiment, result=result)


@operation(f"GET {ONE}/results/{{int:result}}/file", "experiments.download", Scope.READ, None)
def download(request: HttpRequest, experiment: int, result: int) -> HttpResponseBase:
    """The data of a result. The first is 1."""
    return data_of(reading.experiment(viewer(request), experiment), result)
