"""Snapshots, tallies and outcomes. The caller holds the arena's lock."""

from dataclasses import asdict

from arena.process import facts
from arena.process.actions.record import record
from arena.process.models import Arena, Comment, Outcome, Result, Snapshot, Stage
from arena.process.queries.answers import NO_DECISION, compute, revealed, sources
from arena.process.rules import Figures


def freeze(arena: Arena, stage: Stage) -> None:
    """Only what has been revealed is evidence. Sealed answers and questions stay outside."""
    contributions = revealed(arena)
    corrections = arena.comments.filter(kind=Comment.Kind.CORRECTION, about__in=contributions)
    snapshot = Snapshot(
        arena=arena,
        stage=stage,
        contributions=sorted(contribution.digest for contribution in contributions),
        corrections=sorted(correction.digest for correction in corrections),
        sources=[asdict(source) for source in sources(arena, contributions)],
    ).append()
    record(arena, facts.Frozen(stage.number, snapshot.digest), by=None)


def tally(arena: Arena, stage: Stage, key: str, outcome: Outcome | None = None) -> Figures:
    figures = compute(arena, key, up_to=stage)
    stored = figures.model_dump(mode="json")
    result = Result(arena=arena, stage=stage, outcome=outcome, key=key, figures=stored).append()
    record(arena, facts.Tallied(key, result.digest), by=None)
    return figures


def decide(arena: Arena, last: Stage) -> None:
    """The first result gives the decision. With nothing at stake it is final at once."""
    outcome = arena.outcomes.create(state=Outcome.State.FINAL)
    main, *_ = [tally(arena, last, key, outcome) for key in arena.procedure.outcome]
    outcome.decision = main.decision or NO_DECISION
    outcome.save(update_fields=["decision"])
    arena.status = Arena.Status.DECIDED
    arena.save(update_fields=["status"])
    record(arena, facts.Decided(outcome.decision), by=None)
