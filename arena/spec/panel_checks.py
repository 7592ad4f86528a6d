"""Faults in the keys that share out items and people, change the items, or sign jointly."""

from collections.abc import Iterable, Iterator

from arena.spec.phases import Identity, Phase, Reveal
from arena.spec.roles import AUDIENCE
from arena.spec.schema import Procedure

PER_ITEM = ("each_item", "assigned_items")
PACKABLE = ("amount", "choice", "interval", "list", "probability", "prose", "scale", "screened")


def mechanism_faults(procedure: Procedure) -> Iterator[str]:
    roles = {role.key: role for role in procedure.roles}
    for role in procedure.roles:
        if role.deputy and (role.deputy not in roles or role.deputy == role.key):
            yield f"roles: `deputy` names {role.deputy}, which is not another role"
        if role.consent and (role.judges or role.presides):
            yield f"roles: {role.key} judges or presides, which takes an account and not `consent`"
    if (draw := procedure.draw) and not (draw.role in roles and roles[draw.role].judges):
        yield f"draw: {draw.role} is not a role that judges"
    elif draw and draw.size > (most := roles[draw.role].seats.max):
        yield f"draw: its `size` is {draw.size}, but {draw.role} has at most {most} seats"
    if letters := procedure.letters:
        if letters.result not in procedure.outcome or not procedure.items:
            yield "letters: they need `items`, and a `result` that is part of the outcome"
        places = dict.fromkeys(letters.feedback, "prose") | (
            {letters.address: "email"} if letters.address else {}
        )
        yield from (f"letters: {fault}" for fault in _misplaced(procedure, places.items()))
    columns = {c.key: c for c in procedure.items.columns} if procedure.items else {}
    for key, rule in procedure.results.items():
        yield from (
            f"results.{key}: `only` names {r}, which is not a role" for r in {*rule.only} - {*roles}
        )
        amount = getattr(rule, "amount", None) if "current_items" in rule.wants else None
        if amount and not (amount in columns and columns[amount].type == "amount"):
            yield f"results.{key}: the items have no column of amounts called {amount}"


def phase_faults(procedure: Procedure, phase: Phase) -> Iterator[str]:
    for check in (_over_faults, _field_faults, _change_faults, _joint_faults):
        yield from check(procedure, phase)


def _misplaced(procedure: Procedure, wanted: Iterable[tuple[str, str]]) -> Iterator[str]:
    for place, kind in wanted:
        if place not in procedure.places or procedure.places[place].type != kind:
            yield f"{place} is not a {kind} field"


def _earlier(procedure: Procedure, phase: Phase) -> dict[str, Phase]:
    return {other.key: other for other in procedure.phases[: procedure.position(phase.key)]}


def _over_faults(procedure: Procedure, phase: Phase) -> Iterator[str]:
    earlier = _earlier(procedure, phase)
    has_items = procedure.items or any(other.adds for other in earlier.values())
    if phase.over in ("all_items", "assigned_items") and not has_items:
        yield "it is over items, but the mechanism has no `items`, and no earlier phase `adds` any"
    if phase.over in ("all_items", "assigned_items") and AUDIENCE in phase.who:
        yield "the audience cannot answer over all items, or assigned ones"
    if phase.is_packed and phase.answers != "once":
        yield "an answer over all items is given once"
    if phase.pace != "together" and phase.over not in PER_ITEM:
        yield "`pace` needs a phase over each item, or over assigned items"
    if phase.pace != "together" and AUDIENCE in phase.who:
        yield "the audience answers about all the items together, so it cannot have a `pace`"
    if (phase.over == "assigned_items") != (bool(phase.assign) != bool(phase.assigned_in)):
        yield '`over = "assigned_items"` goes with either `assign` or `assigned_in`'
    if phase.assigned_in and not (
        phase.assigned_in in earlier and earlier[phase.assigned_in].assign
    ):
        yield f"`assigned_in` names {phase.assigned_in}, and no such earlier phase has `assign`"
    if phase.assign and phase.assign.fit:
        yield from _misplaced(procedure, [(phase.assign.fit, "choice")])
    for key in {*phase.shows, phase.asks} - {None, *procedure.results}:
        yield f"there is no result called {key}"
    if phase.shuffled and not (phase.is_anonymous and phase.over == "arena" and phase.quota == 1):
        yield "shuffled answers are anonymous, about the whole arena, and one from each seat"
    if phase.recuses and not (phase.is_packed and procedure.items):
        yield '`recuses` needs `items`, and `over = "all_items"`'


def _field_faults(procedure: Procedure, phase: Phase) -> Iterator[str]:
    earlier, keys = _earlier(procedure, phase), {field.key for field in phase.fields}
    columns = {column.key for column in procedure.items.columns} if procedure.items else set()
    for field in phase.fields:
        yield from _misplaced(procedure, field.reads().items())
        if {place.partition(".")[0] for place in field.reads()} - earlier.keys():
            yield f"{field.key} reads a phase that does not come before it"
        if field.once and not phase.is_packed:
            yield f"{field.key} is asked `once`, which is for a phase over all items"
        if phase.is_packed and not (field.type in PACKABLE or field.packs):
            yield f"{field.key} is a {field.type} field, which cannot be asked over all items"
        if field.type == "screened":
            source = earlier.get(next(iter(field.reads())).partition(".")[0])
            if not (phase.is_packed and source and source.is_packed):
                yield f"{field.key} and its `source` must both be in phases over all items"
        if field.needs_for and field.needs_for not in getattr(field, "labels", ()):
            yield f"{field.key} has no option {field.needs_for}, which `needs_for` names"
        if field.needs and field.needs not in keys:
            yield f"{field.key} `needs` {field.needs}, which is not a field here"
        for column in {field.given, field.unless} - {None, *columns}:
            yield f"{field.key} depends on {column}, which is not a column of the items"
    for condition in (phase.stops, phase.repeat and phase.repeat.when) if phase.is_packed else ():
        if condition and not any(f.once for f in phase.fields if f.key == condition.field):
            yield f"{condition.field} decides what comes next, so it must be asked `once`"


def _change_faults(procedure: Procedure, phase: Phase) -> Iterator[str]:
    fields = {field.key: field for field in phase.fields}
    if (phase.drops or phase.rewords) and phase.over not in ("each_item", "all_items"):
        yield "`drops` and `rewords` need a phase over each item, or over all items"
    if phase.rewords and not (phase.rewords in fields and fields[phase.rewords].type == "list"):
        yield f"`rewords` names {phase.rewords}, which is not a list here"
    adds = fields.get(phase.adds or "")
    if phase.adds and not (
        adds and adds.type in ("list", "studies") and (adds.once or phase.over == "arena")
    ):
        yield f"`adds` names {phase.adds}, which is not a list or studies, asked once"
    worded = [fields[key] for key in (phase.rewords, phase.adds) if key in fields and key]
    if worded and (
        phase.only
        or any(f.only for f in worded)
        or phase.reveal not in (Reveal.AT_ONCE, Reveal.AT_CLOSE)
    ):
        yield "everyone reads the items, so their wording cannot be confidential or revealed later"
    if phase.changes_items and (
        procedure.has_exhibits or any(r.judged_in for r in procedure.results.values())
    ):
        yield "the items cannot change in a mechanism with exhibits, scorecards or a vote"


def _joint_faults(procedure: Procedure, phase: Phase) -> Iterator[str]:
    if not phase.is_joint:
        if phase.on_impasse or phase.attempts > 1 or phase.enough != "1":
            yield '`attempts`, `enough` and `on_impasse` need `needs = "jointly"`'
        return
    plain = phase.over == "arena" and phase.answers == "once" and phase.identity == Identity.NAMED
    if (
        not plain
        or phase.is_voluntary
        or any(set(b.blind) & set(phase.who) for b in procedure.blindings)
    ):
        yield "a joint draft is one named answer about the whole arena, from seated roles"
    if any(field.type not in ("prose", "list") or field.only for field in phase.fields):
        yield "a joint draft holds only prose and lists, none of them confidential"
    if phase.on_impasse and phase.on_impasse not in (
        p.key for p in procedure.phases[1:] if not p.is_joint
    ):
        yield f"`on_impasse` names {phase.on_impasse}, which is not a later phase with one author"
