"""What a rule needs to know beyond the answers."""

from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

from arena.methods import lots
from arena.methods.consensus import reported_groups
from arena.process import facts
from arena.process.access import ArenaState
from arena.process.hooks import RULE_MEASUREMENTS
from arena.process.models import Arena, Item, Stage, Turn
from arena.spec.rules import Rule, RuleInputs
from arena.spec.rules.base import SMALLEST_GROUP


def rule_inputs_for(arena: Arena, key: str, up_to: Stage) -> RuleInputs:
    rule = arena.procedure.rule(key)
    items = ArenaState(arena).current_items if "lots" in rule.wants else {}
    return RuleInputs(
        **(_by_round(arena, rule, up_to) if "groups" in rule.wants else {}),
        lots={item: lots.ticket(arena.lot_seed, item) for item in items},
        withdrawn=withdrawn(arena) if "withdrawn" in rule.wants else (),
        topping_up=withdrawn(arena, values__tops_up=True) if "withdrawn" in rule.wants else (),
        entries=_entries(arena, key) if "entries" in rule.wants else {},
        measured=RULE_MEASUREMENTS[rule.rule](arena) if rule.rule in RULE_MEASUREMENTS else {},
    )


def _by_round(arena: Arena, rule: Rule, up_to: Stage) -> dict[str, Any]:
    """Groups go by those who answered, since whoever presides knows who they are.

    A round that was run again gives way to its rerun. How it was reported still binds the rest.
    """
    phase = next(iter(rule.inputs())).partition(".")[0]
    stages = list(arena.stages.filter(phase=phase, number__lte=up_to.number))
    given = [_answered(stage) for stage in stages]
    reported = reported_groups([Counter(a.stratum for a in one) for one in given], SMALLEST_GROUP)
    asked, groups, present, thin, merged = {}, {}, {}, {}, {}
    for stage, answers, names in zip(stages, given, reported, strict=True):
        counted = [answer for answer in answers if answer.state not in Turn.UNCOUNTED]
        asked[stage.round] = _asked(stage)
        groups[stage.round] = {a.voice: names[a.stratum] for a in counted if names[a.stratum]}
        present[stage.round] = {answer.seat for answer in counted}
        thin[stage.round] = rule.is_by_group and _is_thin(stage, (a.stratum for a in counted))
        within = Counter(names.values())
        merged[stage.round] = sorted(name for name in within if name and within[name] > 1)
    return {
        "asked": {round: many for round, many in asked.items() if many},
        "groups": groups,
        "lost": {n: len(present.get(n - 1, set()) - seats) for n, seats in present.items()},
        "merged": {n: names for n, names in merged.items() if names and rule.is_by_group},
        "thin": tuple(round for round in thin if thin[round]),
    }


def _entries(arena: Arena, key: str) -> dict[int, tuple[str, str]]:
    """Once there is an outcome, withholding an entry or restoring one does not change who won."""
    decided = arena.results.filter(key=key, outcome__isnull=False).last()
    return RuleInputs.model_validate(decided.givens).entries if decided else entries_of(arena)


def entries_of(arena: Arena) -> dict[int, tuple[str, str]]:
    """Where a phase admits them, those that it did. One that a moderator withholds is out."""
    state, screened = ArenaState(arena), any(phase.admits for phase in arena.procedure.phases)
    wanted = Item.State.ADMITTED if screened else Item.State.OFFERED
    return {
        item.number: (item.name, item.contribution.voice)
        for item in state.exhibits
        if item.state == wanted and item.contribution and not state.is_withheld(item.contribution)
    }


def withdrawn(arena: Arena, **which: object) -> tuple[int, ...]:
    events = arena.events.filter(kind=facts.ItemWithdrawn.kind, **which)
    return tuple(values["item"] for values in events.values_list("values", flat=True))


def _asked(stage: Stage) -> int:
    return stage.turns.exclude(state__in=[*Turn.UNCOUNTED, Turn.State.RECUSED]).count()


class _Answered(NamedTuple):
    voice: str
    seat: int
    stratum: str
    state: str


def _answered(stage: Stage) -> list[_Answered]:
    shown = stage.contributions.filter(replacement=None).exclude(turn__state=Turn.State.STRUCK)
    rows = shown.values_list("voice", "turn__seat", "turn__seat__stratum", "turn__state")
    return [_Answered(*row) for row in rows]


def _is_thin(stage: Stage, answered: Iterable[str]) -> bool:
    def large(strata: Iterable[str]) -> set[str]:
        return {name for name, many in Counter(strata).items() if name and many >= SMALLEST_GROUP}

    so_far = stage.arena.stages.filter(phase=stage.phase, number__lte=stage.number)
    turns = Turn.objects.filter(stage__in=so_far, seat__holder__isnull=False)
    asked = dict(turns.values_list("seat__place", "seat__stratum"))
    return bool(large(asked.values()) - large(answered))
