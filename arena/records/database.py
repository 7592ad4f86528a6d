"""Checks an arena in the database: its whole record, and that its state agrees with that."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from typing import Any

from arena.base.append_only import missing_guards
from arena.base.hooks import Hook
from arena.base.text import listing
from arena.base.transactions import snapshot
from arena.evidence import files
from arena.process import facts
from arena.process.models import Arena
from arena.process.queries.answers import signal_counts
from arena.records.checking import check
from arena.records.exporting import SealedRows, whole_record

# Upper packages add checks of their own tables.
VERIFY_CHECKS = Hook[Callable[[], list[str]]]()


def guard_findings() -> list[str]:
    return [
        f"The database no longer refuses to {verb} {table}. `crux migrate` restores that."
        for table, verb in missing_guards()
    ]


def settled_findings(arena: int) -> list[str]:
    """At one moment, since an arena in use could otherwise look wrong."""
    with snapshot():
        return findings(Arena.objects.get(pk=arena))


def findings(arena: Arena) -> list[str]:
    found: list[str] = []
    try:
        rows = SealedRows.of(arena)
        found += check(whole_record(arena, rows)).findings
        found += [*_shapes(rows), *_state(arena, rows), *_signals(arena), *_files(arena)]
    except Exception as error:  # Tampered rows can hold anything.
        found.append(f"A row was altered so that it cannot be read ({type(error).__name__}).")
    return found


def _values(rows: SealedRows, fact: type[facts.Fact]) -> list[dict[str, Any]]:
    return [event.values for event in rows.events if event.kind == fact.kind]


def _shapes(rows: SealedRows) -> Iterator[str]:
    """In an export a missing part is withheld. Here nothing is, so it was added or removed."""
    erased = defaultdict[str, set[str]](set)
    for values in _values(rows, facts.Erased):
        for digest, names in values["parts"].items():
            erased[digest].update(names)
    for row in (*rows.events, *rows.contributions, *rows.comments, *rows.results, *rows.snapshots):
        sealed, gone = row.digests.keys(), erased[row.digest]
        if differing := ((row.parts().keys() ^ sealed) | (sealed - row.salts.keys())) - gone:
            name = f"{type(row).__name__} {row.digest[:8]}"
            yield f"{name} was altered: {listing(sorted(differing))}."


def _state(arena: Arena, rows: SealedRows) -> Iterator[str]:
    last = rows.events[-1] if rows.events else None
    if last is None or (last.sequence, last.digest) != (arena.sequence, arena.head):
        yield "The chain ends at an event which is not where the arena says it ends."
    in_force = max((values["version"] for values in _values(rows, facts.InForce)), default=1)
    agreed = arena.versions.get(number=in_force).rules
    if (arena.version, arena.rules, arena.audience) != (in_force, agreed, agreed["audience"]):
        yield "The arena's rules are not those that were agreed."
    if arena.lab_id != (agreed.get("lab") or {}).get("id"):
        yield "The arena's lab is not the one that was agreed."
    stages = {stage.number: (stage.phase, stage.round) for stage in arena.stages.all()}
    for opened in _values(rows, facts.StageOpened):
        if stages.get(opened["stage"]) != (opened["phase"], opened["round"]):
            yield f"Stage {opened['stage']} is not the phase that was opened."
    decisions = [values["decision"] for values in _values(rows, facts.Decided)]
    if [outcome.decision for outcome in arena.outcomes.all()] != decisions:
        yield "The outcomes are not those that were recorded."
    still_held = len(_values(rows, facts.Held)) - len(_values(rows, facts.HoldReleased))
    if arena.holds.filter(released_at=None).count() != still_held:
        yield "The open holds are not those that were recorded."
    states = dict(arena.items.values_list("number", "state"))
    for ruled in _values(rows, facts.ItemRuled):
        if states.get(ruled["item"]) != ruled["state"]:
            yield f"{ruled['name']} is not as it was ruled."


def _signals(arena: Arena) -> Iterator[str]:
    events = arena.events.filter(kind=facts.Signalled.kind).select_related("actor")
    latest = {
        (e.values["item"], e.actor and e.actor.principal): e.values["favours"] for e in events
    }
    tally = Counter((item, favours) for (item, _), favours in latest.items())
    recorded = [[n, tally[n, True], tally[n, False]] for n in sorted({item for item, _ in tally})]
    counted = arena.results.exclude(outcome=None).values_list("signals", flat=True)
    if any(signals != recorded for signals in (signal_counts(arena), *counted)):
        yield "The audience's signals are not those that were recorded."


def _files(arena: Arena) -> Iterator[str]:
    for digest in set(arena.uploads.values_list("digest", flat=True)):
        if not files.is_intact(digest):
            yield f"The uploaded file {digest[:8]} is missing or was altered."
