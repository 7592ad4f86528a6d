"""Items: their versions, and exhibits with their rulings. The caller holds the arena's lock."""

from arena.base.text import letters, one_line, shorten
from arena.process import facts
from arena.process.access import ArenaState
from arena.process.actions.record import record
from arena.process.models import Arena, Contribution, Item, Stage
from arena.process.queries.answers import in_safe_order
from arena.spec import Phase
from arena.spec.current_items import changes_in, itemised
from arena.spec.rules import Answer

MOST_TITLE = 200


def create_first_versions(arena: Arena) -> None:
    """Where a phase submits the work itself, its first version is that phase's to make."""
    if not any(phase.creates == "version" for phase in arena.procedure.phases):
        numbered = arena.terms.numbered_items.items()
        Item.objects.bulk_create(Item(arena=arena, number=n, text=text) for n, text in numbered)


def create_from(arena: Arena, phase: Phase, answers: list[Contribution]) -> None:
    for answer in in_safe_order(arena, answers):
        if phase.creates == "version":
            version = arena.items.filter(number=1).count() + 1
            name = f"Version {version}"
            arena.items.create(
                number=1, version=version, name=name, text=arena.question, contribution=answer
            )
            continue
        earlier = arena.items.exclude(state=Item.State.JUDGED).count()
        arena.items.create(
            number=len(arena.terms.numbered_items) + earlier + 1,
            name=f"{str(phase.creates).capitalize()} {letters(earlier)}",
            text=shorten(one_line(answer.values[phase.fields[0].key]), MOST_TITLE),
            state=Item.State.OFFERED,
            contribution=answer,
        )


def rule_on_exhibits(arena: Arena, phase: Phase, rulings: list[Contribution]) -> None:
    """One ruling against it keeps it out. With none either way, so does an objection."""
    assert phase.admits is not None
    ruled: dict[int | None, bool] = {}
    for ruling in rulings:
        ruled[ruling.item] = ruled.get(ruling.item, True) and phase.admits.holds(ruling.values)
    opposed = {
        answer.item for answer in arena.contributions.standing() if any(answer.values.values())
    }
    for exhibit in arena.items.filter(state=Item.State.OFFERED):
        unopposed = phase.unruled != "rejected" and exhibit.number not in opposed
        _rule(arena, exhibit, ruled.get(exhibit.number, unopposed))


def adopt_carried(arena: Arena, carried: list[int]) -> None:
    for amendment in arena.items.filter(state=Item.State.OFFERED):
        _rule(arena, amendment, amendment.number in carried)


def _rule(arena: Arena, item: Item, admitted: bool) -> None:
    item.state = Item.State.ADMITTED if admitted else Item.State.REJECTED
    item.save(update_fields=["state"])
    record(arena, facts.ItemRuled(item.number, item.name, item.state), by=None)


def store_changes(arena: Arena, stage: Stage, answers: list[Contribution]) -> None:
    """Give the items that a stage adds their numbers, as it closes."""
    procedure, by_voice = arena.procedure, {(a.voice, a.item): a for a in answers}
    phase = procedure.phase(stage.phase)
    given = (Answer(phase.key, stage.round, a.item, a.voice, a.values) for a in answers)
    current_items = ArenaState(arena).current_items
    for change in changes_in(
        current_items, phase, list(itemised(procedure, given)), procedure.items
    ):
        about = change.parent or change.number
        arena.item_changes.create(
            stage=stage,
            contribution=by_voice.get((change.voice, about)) or by_voice[change.voice, None],
            key=change.key,
            number=change.number,
            parent=change.parent,
            text=change.text,
            details=change.details,
        )
