"""What a rule needs to know beyond the answers."""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

from arena.methods import lots
from arena.methods.consensus import merged_groups
from arena.process import facts
from arena.process.access import Floor
from arena.process.models import Arena, Item, Stage, Turn
from arena.process.rules import Givens
from arena.process.rules.consensus import SMALLEST_GROUP

# By the name of a rule: what its package measures for it.
MEASURED: dict[str, Callable[[Arena], dict[str, Any]]] = {}


def givens_for(arena: Arena, key: str, up_to: Stage) -> Givens:
    rule, asked, groups, thin = arena.procedure.rule(key), {}, {}, []
    phase = next(iter(rule.inputs()), "").partition(".")[0]
    stages = arena.stages.filter(phase=phase, number__lte=up_to.number)
    for stage in stages if "groups" in rule.wants else []:
        strata = _strata(stage)
        asked[stage.round], groups[stage.round] = _asked(stage), _groups(strata)
        if rule.is_by_group and _is_thin(stage, strata):
            thin.append(stage.round)
    items = Floor(arena).slate if "lots" in rule.wants else {}
    return Givens(
        asked={round: many for round, many in asked.items() if many},
        groups=groups,
        thin=tuple(thin),
        lots={item: lots.ticket(arena.lot_seed, item) for item in items},
        withdrawn=withdrawn(arena) if "withdrawn" in rule.wants else (),
        entries=entries_of(arena) if "entries" in rule.wants else {},
        measured=MEASURED[rule.rule](arena) if rule.rule in MEASURED else {},
    )


def entries_of(arena: Arena) -> dict[int, tuple[str, str]]:
    """Where a phase admits them, those that it did. One that a moderator withholds is out."""
    floor, screened = Floor(arena), any(phase.admits for phase in arena.procedure.phases)
    state = Item.State.ADMITTED if screened else Item.State.OFFERED
    return {
        item.number: (item.name, item.contribution.voice)
        for item in floor.exhibits
        if item.state == state and item.contribution and not floor.is_withheld(item.contribution)
    }


def withdrawn(arena: Arena) -> tuple[int, ...]:
    events = arena.events.filter(kind=facts.ItemWithdrawn.kind).values_list("values", flat=True)
    return tuple(values["item"] for values in events)


def _asked(stage: Stage) -> int:
    return stage.turns.exclude(state__in=[*Turn.UNCOUNTED, Turn.State.RECUSED]).count()


def _strata(stage: Stage) -> dict[str, str]:
    """The group of each voice that answered."""
    given = stage.contributions.exclude(turn__state__in=Turn.UNCOUNTED)
    return dict(given.values_list("voice", "turn__seat__stratum"))


def _is_thin(stage: Stage, answered: dict[str, str]) -> bool:
    def large(strata: Iterable[str]) -> set[str]:
        return {name for name, many in Counter(strata).items() if name and many >= SMALLEST_GROUP}

    so_far = stage.arena.stages.filter(phase=stage.phase, number__lte=stage.number)
    turns = Turn.objects.filter(stage__in=so_far, seat__holder__isnull=False)
    asked = dict(turns.values_list("seat__place", "seat__stratum"))
    return bool(large(asked.values()) - large(answered.values()))


def _groups(strata: dict[str, str]) -> dict[str, str]:
    """It goes by those who answered, since whoever presides knows who they are."""
    reported = merged_groups(Counter(strata.values()), SMALLEST_GROUP)
    return {voice: reported[stratum] for voice, stratum in strata.items() if reported[stratum]}
