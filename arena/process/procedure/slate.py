"""The items as they stand: the agreed list, with what the planned phases have done to it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any

from arena.process.fields.answers import unpack
from arena.process.procedure.effects import Items
from arena.process.procedure.item_tables import Details, section_opened
from arena.process.procedure.phases import Phase
from arena.process.procedure.schema import Procedure
from arena.process.procedure.terms import Terms
from arena.process.rules import Answer, Entry

Slate = dict[int, Entry]


def itemised(procedure: Procedure, answers: Iterable[Answer]) -> Iterator[Answer]:
    """With each answer about all items taken apart, as one for each."""
    phases = {phase.key: phase for phase in procedure.phases}
    for answer in answers:
        if not phases[answer.phase].is_packed:
            yield answer
            continue
        for item, values in unpack(phases[answer.phase].fields, answer.values).items():
            yield Answer(answer.phase, answer.round, item, answer.voice, values)


@dataclass(frozen=True)
class Change:
    """An item that a phase added, or with the number of one that there is, a new wording."""

    number: int
    text: str
    details: Mapping[str, Any] = field(default_factory=dict)
    parent: int | None = None
    # Whose answer it is from, and which field of that.
    voice: str = ""
    key: str = ""


# By round and the phase's key.
Changes = Mapping[tuple[int, str], Sequence[Change]]


def slate_of(terms: Terms, answers: Sequence[Answer], stored: Changes | None = None) -> Slate:
    """`answers` are itemised. Where phases add the items, the question is not one of them.

    An arena gives the changes that it has `stored`. A record has none, so they are worked out.
    """
    procedure = terms.procedure
    first = {} if procedure.changes_items and not terms.items else terms.numbered_items
    slate = {n: Entry(n, ((1, text),), terms.details_of(n)) for n, text in first.items()}
    changing = {phase.key for phase in procedure.phases if phase.changes_items}
    steps: dict[tuple[int, str], list[Answer]] = {step: [] for step in stored or {}}
    for answer in (answer for answer in answers if answer.phase in changing):
        steps.setdefault((answer.round, answer.phase), []).append(answer)
    for round, key in sorted(steps, key=lambda step: (step[0], procedure.position(step[1]))):
        phase, given = procedure.phase(key), steps[round, key]
        changes = (
            changes_in(slate, phase, given, procedure.items)
            if stored is None
            else stored.get((round, key), ())
        )
        _drop(slate, phase, given, spared={change.number for change in changes})
        _apply(slate, phase, changes, since=round + procedure.repeats(phase))
    return slate


def changes_in(
    slate: Slate, phase: Phase, answers: Sequence[Answer], items: Items | None
) -> list[Change]:
    """One wording rewords an item, and several split it. New items take the next numbers."""
    numbers, changes = count(max(slate, default=0) + 1), []
    rewords, adds = phase.rewords or "", phase.adds or ""
    in_order = sorted(answers, key=lambda answer: answer.voice)
    for item, entry in slate.items():
        said = next((a for a in in_order if a.item == item and a.values.get(rewords)), None)
        for text in said.values[rewords] if said else []:
            assert said is not None
            number, parent = (next(numbers), item) if said.values[rewords][1:] else (item, None)
            changes.append(Change(number, text, entry.details, parent, said.voice, rewords))
    section: Details = {}
    for said in (answer for answer in in_order if answer.item is None):
        for line in said.values.get(adds) or []:
            if isinstance(line, str) and (opened := section_opened(line, items)):
                section = opened
                continue
            details = dict(line) if isinstance(line, dict) else {"text": line, **section}
            text = details.pop("text")
            changes.append(Change(next(numbers), text, details, None, said.voice, adds))
    return changes


def _drop(slate: Slate, phase: Phase, answers: Sequence[Answer], spared: set[int]) -> None:
    """A new wording outranks dropping an item."""
    if (drop := phase.drops) is None:
        return
    votes = defaultdict(list)
    for answer in (answer for answer in answers if drop.field in answer.values):
        votes[answer.item].append(drop.holds(answer.values))
    for item, entry in slate.items():
        if item not in spared and len(votes[item]) >= drop.by and all(votes[item]):
            slate[item] = replace(entry, dropped_in=phase.key)


def _apply(slate: Slate, phase: Phase, changes: Sequence[Change], since: int) -> None:
    for change in changes:
        wording = (since, change.text)
        if entry := slate.get(change.number):
            slate[change.number] = replace(entry, wordings=(*entry.wordings, wording))
            continue
        slate[change.number] = Entry(change.number, (wording,), change.details, change.parent)
        if change.parent:
            slate[change.parent] = replace(slate[change.parent], dropped_in=phase.key)
