"""A hypothesis's brief."""

from datetime import datetime

from django.http import HttpRequest
from ninja import Field, Schema

from arena.briefs import actions
from arena.briefs.queries import QuestionBrief, brief_of
from arena.briefs.queries.judgements import Judgement
from arena.briefs.queries.studies import EvidenceSide
from arena.experiments.api import ExperimentOut, experiment_out
from arena.people.api.operations import In, Operations, Scope, actor, viewer

operation = Operations()


class SummaryIn(In):
    summary: str
    reason: str
    arena: int | None = Field(default=None, description="If you report on more than one.")


class SummaryOut(Schema):
    text: str
    reason: str
    by: str
    arena: int
    at: datetime
    stands: bool = Field(description="True of the one that opens the brief.")


class JudgementOut(Schema):
    arena: int
    at: datetime
    provisional: bool
    probability: float | None
    verdict: str
    judge: str
    reasoning: str = Field(description="Its first sentence.")
    range: str = Field(description="Where the sides and the audience stood, in words.")
    pooled: str
    address: str


class BriefLineOut(Schema):
    words: str
    note: str
    doubts: list[str]
    address: str = Field(description="Of the point or passage behind it.")


class BriefCruxOut(Schema):
    id: int | None = Field(description="Null while its debate is under way.")
    arena: int
    words: str
    closes: float = Field(description="Points of disagreement that settling it should remove.")
    doubts: list[str]


class SuggestionOut(Schema):
    arena: int
    key: str = Field(description="Give it, with the arena, to `experiments.create`.")
    words: str


class SideOut(Schema):
    stance: str
    studies: int = Field(description="Each once.")
    syntheses: list[int] = Field(description="The arenas that pooled some of them.")
    experiments: list[int]
    sources: list[str] = Field(description="The refs of the rest, the best first.")


class BriefChangeOut(Schema):
    at: datetime
    words: str
    why: str
    address: str


class RelatedWorkOut(Schema):
    kind: str
    title: str
    state: str
    provisional: bool
    address: str
    arena: int | None


class RelatedOut(Schema):
    id: int = Field(description="Of the relation, to undo it.")
    kind: str = Field(description="`part_of`, `has_part`, `rival_of` or `duplicate_of`.")
    hypothesis: int


class BriefOut(Schema):
    id: int
    statement: str
    background: str
    headline: str
    summaries: list[SummaryOut]
    judgements: list[JudgementOut]
    agreed: list[BriefLineOut]
    disputed: list[BriefLineOut]
    cruxes: list[BriefCruxOut]
    evidence: list[SideOut]
    experiments: list[ExperimentOut]
    suggested_experiments: list[SuggestionOut]
    changes: list[BriefChangeOut]
    work: list[RelatedWorkOut]
    related: list[RelatedOut]


def _judgement(one: Judgement) -> JudgementOut:
    return JudgementOut(
        arena=one.inquiry.arena_id,
        at=one.at,
        provisional=one.is_provisional,
        probability=one.probability,
        verdict=one.figures.verdict_key or "",
        judge=one.reasoning.judge,
        reasoning=one.reasoning.opening,
        range=one.range,
        pooled=(one.pooled and one.pooled.decision) or "",
        address=one.reasoning.address,
    )


def _side(side: EvidenceSide) -> SideOut:
    return SideOut(
        stance=side.stance,
        studies=side.count,
        syntheses=[pool.judgement.inquiry.arena_id for pool in side.pools],
        experiments=[one.id for one in side.experiments],
        sources=[one.citation.ref for one in side.cited],
    )


def _summaries(brief: QuestionBrief) -> list[SummaryOut]:
    return [
        SummaryOut(
            text=one.text,
            reason=one.reason,
            by=str(one.by),
            arena=one.outcome.arena_id,
            at=one.at,
            stands=one == brief.summary,
        )
        for one in brief.revisions
    ]


def _related(brief: QuestionBrief) -> list[RelatedOut]:
    merged = brief.question.merges
    return [
        *(RelatedOut(id=r.row.pk, kind=r.kind, hypothesis=r.other.id) for r in brief.related),
        *(RelatedOut(id=m.pk, kind=m.kind, hypothesis=m.hypothesis_id) for m in merged),
    ]


@operation("GET /hypotheses/{int:hypothesis}/brief", "hypotheses.brief", Scope.READ, BriefOut)
def get(request: HttpRequest, hypothesis: int) -> BriefOut:
    """What its page says: where it stands, what is disputed, and what would settle it."""
    brief = brief_of(viewer(request), hypothesis)
    found = brief.question
    return BriefOut(
        id=found.id,
        statement=found.statement,
        background=found.written.background if found.written else "",
        headline=brief.headline,
        summaries=_summaries(brief),
        judgements=list(map(_judgement, brief.judgements)),
        agreed=list(map(BriefLineOut.from_orm, brief.agreed)),
        disputed=list(map(BriefLineOut.from_orm, brief.disputed)),
        cruxes=[
            BriefCruxOut(
                id=one.id,
                arena=one.arena,
                words=one.crux.said.words,
                closes=float(one.crux.figures.closes or 0),
                doubts=list(one.doubts),
            )
            for one in brief.cruxes
        ],
        evidence=list(map(_side, brief.sides)),
        experiments=list(map(experiment_out, brief.experiments)),
        suggested_experiments=[
            SuggestionOut(arena=one.judgement.inquiry.arena_id, key=one.key, words=one.words)
            for one in brief.suggestions
        ],
        changes=list(map(BriefChangeOut.from_orm, brief.changes)),
        work=[
            RelatedWorkOut(**vars(one.work), provisional=one.is_provisional) for one in brief.work
        ],
        related=_related(brief),
    )


@operation("POST /hypotheses/{int:hypothesis}/summary", "hypotheses.summarise", Scope.PARTICIPATE)
def summarise(request: HttpRequest, hypothesis: int, body: SummaryIn) -> None:
    """As the report-writer of an outcome on it, revise the brief's summary."""
    actions.revise_summary(actor=actor(request), hypothesis=hypothesis, **body.model_dump())
