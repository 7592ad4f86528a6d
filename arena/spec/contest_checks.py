"""Faults in the keys that open a role to anyone, link an arena, or end a phase by a result."""

from collections.abc import Iterator

from arena.spec.schema import Procedure


def faults(procedure: Procedure) -> Iterator[str]:
    roles, phases = {r.key for r in procedure.roles}, {p.key: p for p in procedure.phases}
    for role in procedure.roles:
        for key in set(role.not_with) - roles:
            yield f"roles.{role.key}: `not_with` names {key}, which is not a role"
        phase = phases.get(role.joins_in or "")
        if role.joins_in and not (phase and phase.optional and role.key in phase.who):
            yield f"roles.{role.key}: `joins_in` must name an optional phase that it answers"
        if role.joins_in and (role.judges or role.presides):
            yield f"roles.{role.key}: nobody seats themself to judge or preside"
    if len({link.key for link in procedure.links}) < len(procedure.links):
        yield "links: a key is used twice"
    for key, rule in procedure.results.items():
        if rule.is_awaited and not any(phase.waits_for == key for phase in procedure.phases):
            yield f"results.{key}: it is worked out elsewhere, so a phase needs `waits_for`"
    dates = {name for name, setting in procedure.settings.items() if setting.kind == "date"}
    for phase in procedure.phases:
        if phase.until and phase.until not in dates:
            yield f"phases.{phase.key}: `until` names {phase.until}, which is no setting of a date"
        if when := phase.when:
            chosen = procedure.settings.get(when.field)
            if not (chosen and set(when.equals) <= set(chosen.choices)):
                yield f"phases.{phase.key}: `when` must name a setting, and some of its choices"
            if phase == procedure.phases[0]:
                yield "phases: the first phase cannot be skipped"
        for field in phase.fields:
            if field.instead not in (None, *(other.key for other in phase.fields)):
                yield f"phases.{phase.key}: `instead` names {field.instead}, which is not a field"
        if phase.repeat and phase.repeat.while_open not in (None, *phase.tally):
            yield f"phases.{phase.key}: `while_open` must name a result in its `tally`"
        if sum(field.is_timely for field in phase.fields) > 1:
            yield f"phases.{phase.key}: only one of its fields may depend on how things stand"
        awaited = procedure.results.get(phase.waits_for or "")
        if phase.waits_for and not (awaited and awaited.is_awaited and phase.is_ongoing):
            yield (
                f"phases.{phase.key}: `waits_for` names a result that is worked out elsewhere, "
                "and needs optional, repeatable answers"
            )
        if phase.tells_owner and not phase.is_over_offers:
            yield f"phases.{phase.key}: `tells_owner` needs a phase over what was offered"
