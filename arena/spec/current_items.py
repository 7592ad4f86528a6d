"""The items as they stand: the agreed list, with what the planned phases have done to it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any

from arena.spec.effects import Items
from arena.spec.fields.answers import unpack
from arena.spec.item_tables import Details, section_opened
from arena.spec.phases import Phase
from arena.spec.rules import Answer, CurrentItem
from arena.spec.schema import Procedure
from arena.spec.terms import Terms

CurrentItems = dict[int, CurrentItem]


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
class ItemEdit:
    """An item that a phase added, or with the number of one that there is, a new wording."""

    number: int
    text: str
    details: Mapping[str, Any] = field(default_factory=dict)
    parent: int | None = None
    # Whose answer it is from, and which field of that.
    voice: str = ""
    key: str = ""


# By round and the phase's key.
ItemEdits = Mapping[tuple[int, str], Sequence[ItemEdit]]


def current_items_of(
    terms: Terms, answers: Sequence[Answer], stored: ItemEdits | None = None
) -> CurrentItems:
    """`answers` are itemised. Where phases add the items, the question is not one of them.

    An arena gives the changes that it has `stored`. A record has none, so they are worked out.
    """
    procedure = terms.procedure
    first = {} if procedure.changes_items and not terms.items else terms.numbered_items
    current_items = {
        n: CurrentItem(n, ((1, text),), terms.details_of(n)) for n, text in first.items()
    }
    changing = {phase.key for phase in procedure.phases if phase.changes_items}
    steps: dict[tuple[int, str], list[Answer]] = {step: [] for step in stored or {}}
    for answer in (answer for answer in answers if answer.phase in changing):
        steps.setdefault((answer.round, answer.phase), []).append(answer)
    for round, key in sorted(steps, key=lambda step: (step[0], procedure.position(step[1]))):
        phase, given = procedure.phase(key), steps[round, key]
        changes = (
            changes_in(current_items, phase, given, procedure.items)
            if stored is None
            else stored.get((round, key), ())
        )
        _drop(current_items, phase, given, spared={change.number for change in changes})
        _apply(current_items, phase, changes, since=round + procedure.repeats(phase))
    return current_items


def changes_in(
    current_items: CurrentItems, phase: Phase, answers: Sequence[Answer], items: Items | None
) -> list[ItemEdit]:
    """One wording rewords an item, and several split it. New items take the next numbers."""
    numbers, changes = count(max(current_items, default=0) + 1), []
    rewords, adds = phase.rewords or "", phase.adds or ""
    in_order = sorted(answers, key=lambda answer: answer.voice)
    for item, entry in current_items.items():
        said = next((a for a in in_order if a.item == item and a.values.get(rewords)), None)
        for text in said.values[rewords] if said else []:
            assert said is not None
            number, parent = (next(numbers), item) if said.values[rewords][1:] else (item, None)
            changes.append(ItemEdit(number, text, entry.details, parent, said.voice, rewords))
    section: Details = {}
    for said in (answer for answer in in_order if answer.item is None):
        for line in said.values.get(adds) or []:
            if isinstance(line, str) and (opened := section_opened(line, items)):
                section = opened
                continue
            details = dict(line) if isinstance(line, dict) else {"text": line, **section}
            text = details.pop("text")
            changes.append(ItemEdit(next(numbers), text, details, None, said.voice, adds))
    return changes


def _drop(
    current_items: CurrentItems, phase: Phase, answers: Sequence[Answer], spared: set[int]
) -> None:
    """A new wording outranks dropping an item."""
    if (drop := phase.drops) is None:
        return
    votes = defaultdict(list)
    for answer in (answer for answer in answers if drop.field in answer.values):
        votes[answer.item].append(drop.holds(answer.values))
    for item, entry in current_items.items():
        if item not in spared and len(votes[item]) >= drop.by and all(votes[item]):
            current_items[item] = replace(entry, dropped_in=phase.key)


def _apply(
    current_items: CurrentItems, phase: Phase, changes: Sequence[ItemEdit], since: int
) -> None:
    for change in changes:
        wording = (since, change.text)
        if entry := current_items.get(change.number):
            current_items[change.number] = replace(entry, wordings=(*entry.wordings, wording))
            continue
        current_items[change.number] = CurrentItem(
            change.number, (wording,), change.details, change.parent
        )
        if change.parent:
            current_items[change.parent] = replace(
                current_items[change.parent], dropped_in=phase.key
            )
