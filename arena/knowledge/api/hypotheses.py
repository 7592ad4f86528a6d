"""Hypotheses."""

from datetime import datetime
from typing import Any

from django.http import HttpRequest
from ninja import Field, Query, Schema

from arena.evidence.citations import Citation
from arena.knowledge.actions import hypotheses as actions
from arena.knowledge.actions import writing
from arena.knowledge.api.artifacts import AUDIENCES
from arena.knowledge.models import Inquiry
from arena.knowledge.queries import artifacts, finding, hypotheses, library
from arena.knowledge.queries.evidence import evidence
from arena.knowledge.queries.hypotheses import HypothesisView
from arena.people.api.operations import In, Operations, Page, Paging, Scope, actor, viewer

operation = Operations()


class WordingIn(In):
    statement: str
    background: str = ""
    audience: str = Field(default="members", description=AUDIENCES)


class FindingOut(Schema):
    arena: int
    at: datetime | None
    probability: float | None = Field(description="Out of 100. Null if the evidence was too thin.")
    composite: float | None
    scores: dict[str, str | None]
    verdict: str
    action: str
    judge: str | None = Field(description="Null if their name is hidden.")
    footing: str = Field(description="`independent` or `adopted`, or else why it changes nothing.")


class HypothesisOut(Schema):
    id: int
    ref: str = Field(description="Give it among an arena's `subject_refs` to test it again.")
    statement: str
    tier: str
    status: str
    contested: bool
    arenas: list[int]
    duplicates: list[int] = Field(description="The ids of those that were merged into it.")
    history: list[FindingOut] = Field(description="The last is the current one.")
    own_views: list[FindingOut] = Field(description="Findings that change nothing else here.")


class WholeOut(HypothesisOut):
    evidence: dict[str, list[dict[str, str]]] = Field(description="By stance, each source once.")
    uncounted: list[dict[str, str]] = Field(description="Retracted, not found, or taken back.")
    open_points: dict[str, list[str]] = Field(description="Uncertainties and experiments.")
    earlier_open_points: dict[int, dict[str, list[str]]] = Field(description="By arena.")
    artifacts: list[str]
    notices: list[str]


def hypothesis_out(found: HypothesisView) -> HypothesisOut:
    return HypothesisOut(
        id=found.id,
        ref=f"hypothesis:{found.id}",
        statement=found.statement,
        tier=found.tier.label,
        status=found.status,
        contested=found.is_contested,
        arenas=[inquiry.arena_id for inquiry in found.inquiries],
        duplicates=found.ids[1:],
        history=list(map(_finding, found.findings)),
        own_views=list(map(_finding, found.own_views)),
    )


def _finding(finding: Inquiry) -> FindingOut:
    return FindingOut(
        arena=finding.arena_id,
        at=finding.found_at,
        probability=float(finding.probability) if finding.probability else None,
        composite=float(finding.composite) if finding.composite else None,
        scores=dict(finding.scores),
        verdict=finding.verdict,
        action=finding.action,
        judge=str(finding.judge) if finding.judge else None,
        footing=finding.footing,
    )


def _source(cited: Citation) -> dict[str, str]:
    return {**cited.stored(), "title": cited.name, "standing": cited.work.standing}


@operation("GET /hypotheses", "hypotheses.list", Scope.READ, Page[HypothesisOut])
def listing(
    request: HttpRequest,
    paging: Query[Paging],
    q: str = "",
    tier: str = "",
    status: str = "",
    order: str = "",
    followed: bool = False,
) -> Any:
    """Search them. `order` is `recent`, `probability`, `composite` or `tier`."""
    found = finding.search(viewer(request), q, tier, status, order, followed)
    return paging.of(found, lambda part: list(map(hypothesis_out, part)))


@operation("POST /hypotheses", "hypotheses.create", Scope.PARTICIPATE, HypothesisOut)
def create(request: HttpRequest, body: WordingIn) -> HypothesisOut:
    """Write one down, with no debate."""
    made = writing.write_down(actor=actor(request), wording=writing.Wording(**body.model_dump()))
    return hypothesis_out(hypotheses.standing(actor(request), made.pk))


@operation("GET /hypotheses/{int:hypothesis}", "hypotheses.get", Scope.READ, WholeOut)
def get(request: HttpRequest, hypothesis: int) -> WholeOut:
    """All that the arenas which you may see have found."""
    who = viewer(request)
    found = hypotheses.standing(who, hypothesis)
    points = {f.arena_id: hypotheses.open_points(who, f) for f in found.findings}
    warnings = library.warnings_in(inquiry.arena_id for inquiry in found.weighed)
    weighed = evidence(found.weighed)
    return WholeOut(
        **dict(hypothesis_out(found)),
        evidence={stance: list(map(_source, cited)) for stance, cited in weighed.sides.items()},
        uncounted=list(map(_source, weighed.uncounted)),
        open_points=points.pop(found.current.arena_id) if found.current else {},
        earlier_open_points=points,
        artifacts=[
            f"artifact:{link.artifact_id}" for link, _ in artifacts.linked_to(who, found.ids)
        ],
        notices=[f"{warned.name}: {warned.mark.words}" for warned in warnings],
    )


@operation(
    "POST /hypotheses/{int:hypothesis}/promote",
    "hypotheses.promote",
    Scope.PARTICIPATE,
    HypothesisOut,
)
def promote(request: HttpRequest, hypothesis: int) -> HypothesisOut:
    """Run the gates of its next tier. A refusal says what is missing."""
    actions.promote(actor=actor(request), hypothesis=hypothesis)
    return hypothesis_out(hypotheses.standing(actor(request), hypothesis))
