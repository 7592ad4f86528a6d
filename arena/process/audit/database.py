"""Checks the arenas in the database. Findings never quote what is sealed."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from arena.base.append_only import missing_guards
from arena.base.text import listing
from arena.process import facts
from arena.process.models import Arena, Contribution, Event, Sealed
from arena.process.queries.answers import NO_DECISION, compute, standing


def guard_findings() -> list[str]:
    return [
        f"The database no longer refuses to {verb} {table}. `crux migrate` restores that."
        for table, verb in missing_guards()
    ]


def settled_findings(arena: int) -> list[str]:
    """An arena in use can look wrong, so a finding is confirmed under its lock."""
    if not findings(Arena.objects.get(pk=arena)):
        return []
    with transaction.atomic():
        return findings(Arena.objects.select_for_update().get(pk=arena))


def findings(arena: Arena) -> list[str]:
    found = [*_chain(arena), *_terms(arena), *_rows(arena), *_batches(arena)]
    try:
        found += _results(arena)
    except Exception as error:  # Tampered rows can hold anything.
        found.append(f"The results cannot be recomputed ({type(error).__name__}).")
    return found


def _chain(arena: Arena) -> Iterator[str]:
    sequence, previous = 0, ""
    for event in arena.events.iterator():
        if event.sequence != sequence + 1:
            yield f"Events are missing between {sequence} and {event.sequence}."
        elif event.previous != previous:
            yield f"Event {event.sequence} does not follow from the one before."
        yield from _altered(f"Event {event.sequence}", event)
        sequence, previous = event.sequence, event.digest
    if (sequence, previous) != (arena.sequence, arena.head):
        yield f"The chain ends at event {sequence}, which is not where the arena says it ends."


def _terms(arena: Arena) -> Iterator[str]:
    proposed = _events(arena, facts.Proposed).last()
    agreed = proposed.values.get("terms", {}) if proposed else {}
    if changed := [name for name, value in arena.terms().items() if agreed.get(name) != value]:
        yield f"The arena's {listing(changed)} differ from what was proposed."


def _rows(arena: Arena) -> Iterator[str]:
    """Each permanent row matches its seals, and stands in the chain exactly once."""
    tables: list[tuple[str, QuerySet[Any], list[type[facts.Fact]]]] = [
        ("contribution", arena.contributions.select_related("stage", "replaces"), [facts.Answered]),
        ("comment", arena.comments.select_related("about"), [facts.Asked, facts.Corrected]),
        ("snapshot", arena.snapshots.select_related("stage"), [facts.Frozen]),
        ("result", arena.results.select_related("stage"), [facts.Tallied]),
    ]
    for noun, rows, kinds in tables:
        recorded = Counter(_events(arena, *kinds).values_list("values__digest", flat=True))
        for row in rows.iterator():
            name = f"{noun.capitalize()} {row.pk}"
            yield from _altered(name, row)
            if not recorded[row.digest]:
                yield f"{name} is not in the chain."
            recorded[row.digest] -= 1
        if missing := (+recorded).total():
            yield f"The chain records {missing} more of the kind “{noun}” than the database holds."


def _batches(arena: Arena) -> Iterator[str]:
    """What counts in a closed stage is what counted when it closed."""
    stages = {stage.number: stage for stage in arena.stages.all()}
    for event in _events(arena, facts.StageOpened):
        stage = stages.get(event.values.get("stage"))
        recorded = (event.values.get("phase"), event.values.get("round"))
        if stage is None or (stage.phase, stage.round) != recorded:
            yield f"Stage {event.values.get('stage')} is not the phase that was opened."
    for event in _events(arena, facts.StageClosed):
        number = event.values.get("stage")
        counted: QuerySet[Contribution] = standing(arena).filter(stage__number=number)
        if sorted(counted.values_list("digest", flat=True)) != event.values.get("batch"):
            yield f"Stage {number} holds other answers than it closed with."


def _results(arena: Arena) -> Iterator[str]:
    decisions = {}
    for result in arena.results.select_related("stage"):
        figures = compute(arena, result.key, up_to=result.stage)
        if figures.model_dump(mode="json") != result.figures:
            yield f"The result “{result.key}” does not follow from the contributions."
        if result.outcome_id and result.key == arena.procedure.outcome[0]:
            decisions[result.outcome_id] = figures.decision or NO_DECISION
    recorded = [event.values.get("decision") for event in _events(arena, facts.Decided)]
    shown = [outcome.decision for outcome in arena.outcomes.all()]
    if not shown == recorded == list(decisions.values()):
        yield "The outcome is not the one that its results give."


def _events(arena: Arena, *kinds: type[facts.Fact]) -> QuerySet[Event]:
    return arena.events.filter(kind__in=[fact.kind for fact in kinds])


def _altered(name: str, row: Sealed) -> Iterator[str]:
    try:
        parts = row.altered_parts()
    except (AttributeError, TypeError, ValueError):
        parts = ["its whole form"]
    if parts:
        yield f"{name} was altered: {listing(part.lstrip('@') for part in parts)}."
