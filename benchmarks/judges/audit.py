"""For `crux verify`: measurements and marks are those that were recorded, and that were counted."""

from collections.abc import Iterator

from django.db import transaction

from arena.engine import Arena, lock
from benchmarks.judges import facts
from benchmarks.judges.models import Contest, Mark, Measurement, Run
from benchmarks.judges.queries.standings import as_measured, with_marks
from benchmarks.judges.rules import AiJudgedRule
from benchmarks.judges.verdicts import SealedRun


def findings() -> list[str]:
    found = []
    for pk in Contest.objects.values_list("pk", flat=True):
        with transaction.atomic():
            found += [f"Arena {pk}: {fault}" for fault in _faults(lock(pk))]
    return found


def _faults(arena: Arena) -> Iterator[str]:
    def recorded(kind: str) -> list[str]:
        return [event.values["sha256"] for event in arena.events.filter(kind=kind)]

    taken = {one.item: one for one in Measurement.objects.filter(arena=arena)}
    if {one.digest for one in taken.values()} != set(recorded(facts.EntryMeasured.kind)):
        yield "its objective evidence is not that which was recorded."
    marks = Mark.objects.filter(run__arena=arena).select_related("run", "judge", "preflight")
    if {mark.digest for mark in marks} != set().union(*recorded(facts.EntryMarked.kind)):
        yield "its marks are not those that were recorded."
    runs = {(run.item, run.number): run for run in with_marks(Run.objects.filter(arena=arena))}
    keys = [key for key, rule in arena.procedure.results.items() if isinstance(rule, AiJudgedRule)]
    for result in arena.results.filter(key__in=keys):
        for item, given in result.givens.get("measured", {}).items():
            counted = SealedRun.model_validate(given)
            run = runs.get((int(item), counted.run))
            if counted.status == "judged" and not (
                run and as_measured(run, taken.get(run.item)) == counted
            ):
                yield f"a result counts other marks than item {item} was given."
