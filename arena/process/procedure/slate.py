"""The items as they stand: the agreed list, with what the planned phases have done to it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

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


def slate_of(terms: Terms, answers: Sequence[Answer]) -> Slate:
    """`answers` are itemised. Where phases add the items, the question is not one of them."""
    procedure = terms.procedure
    first = {} if procedure.changes_items and not terms.items else terms.numbered_items
    slate = {n: Entry(n, ((1, text),), terms.details_of(n)) for n, text in first.items()}
    changing = {phase.key: n for n, phase in enumerate(procedure.phases) if phase.changes_items}
    steps = defaultdict(list)
    for answer in (answer for answer in answers if answer.phase in changing):
        steps[answer.round, changing[answer.phase]].append(answer)
    for (round, position), given in sorted(steps.items()):
        phase = procedure.phases[position]
        given.sort(key=lambda answer: (answer.item or 0, answer.voice))
        _apply(slate, phase, given, round + procedure.repeats(phase), procedure.items)
    return slate


def _apply(
    slate: Slate, phase: Phase, answers: list[Answer], since: int, items: Items | None
) -> None:
    """One wording rewords an item, and several split it. Either outranks dropping it."""

    def add(text: str, entry: Entry) -> None:
        number = max(slate, default=0) + 1
        slate[number] = replace(entry, number=number, wordings=((since, text),))

    about = defaultdict(list)
    for answer in answers:
        about[answer.item].append(answer.values)
    for item, entry in list(slate.items()):
        said, drop = about[item], phase.drops
        wordings: list[str] = next(
            filter(None, (values.get(phase.rewords or "") for values in said)), []
        )
        votes = [drop.holds(values) for values in said if drop and drop.field in values]
        if len(wordings) == 1:
            slate[item] = replace(entry, wordings=(*entry.wordings, (since, wordings[0])))
        elif wordings or (drop and len(votes) >= drop.by and all(votes)):
            slate[item] = replace(entry, dropped_in=phase.key)
            for text in wordings:
                add(text, replace(entry, parent=item))
    section: Details = {}
    for line in (line for values in about[None] for line in values.get(phase.adds or "") or []):
        if isinstance(line, str) and (opened := section_opened(line, items)):
            section = opened
            continue
        row = line if isinstance(line, dict) else {"text": line, **section}
        add(row["text"], Entry(0, (), {key: value for key, value in row.items() if key != "text"}))
