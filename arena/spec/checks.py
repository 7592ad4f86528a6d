"""Faults that only show when a mechanism is read as a whole."""

from collections import Counter
from collections.abc import Iterable, Iterator

from arena.base.text import listing
from arena.spec import contest_checks, panel_checks, replies
from arena.spec.effects import Condition
from arena.spec.fields.choice import Choice
from arena.spec.fields.citations import Citations
from arena.spec.fields.rubric import Rubric
from arena.spec.phases import SHORTEST_MINUTES, Phase, Reveal
from arena.spec.roles import AUDIENCE
from arena.spec.rules import Rule
from arena.spec.schema import Procedure


def faults(procedure: Procedure) -> Iterator[str]:
    """Each fault, as "place: reason"."""
    yield from (f"roles: {fault}" for fault in _role_faults(procedure))
    yield from (f"phases: {key} is used twice" for key in _twice(p.key for p in procedure.phases))
    if sum(phase.repeat is not None for phase in procedure.phases) > 1:
        yield "phases: only one phase may have `repeat`"
    if procedure.phases[0].skip_in_last_round:
        yield "phases: the first phase cannot be skipped"
    for phase in procedure.phases:
        for check in (
            _answer_faults,
            _secrecy_faults,
            _flow_faults,
            _item_faults,
            _timing_faults,
            panel_checks.phase_faults,
        ):
            yield from (f"phases.{phase.key}: {fault}" for fault in check(procedure, phase))
    yield from panel_checks.mechanism_faults(procedure)
    yield from contest_checks.faults(procedure)
    yield from replies.faults(procedure)
    for key, rule in procedure.results.items():
        yield from (f"results.{key}: {fault}" for fault in _rule_faults(procedure, rule))
    for key in procedure.outcome:
        if key not in procedure.results:
            yield f"outcome: there is no result called {key}"
    if (key := procedure.hypothesis or "") and not (
        key in procedure.outcome and key in procedure.results and procedure.results[key].assesses
    ):
        yield "hypothesis: name a result of the outcome whose rule is assessment"
    for phase in procedure.phases:
        if not phase.freeze and any(field.type == "confirmations" for field in phase.fields):
            yield f"phases.{phase.key}: confirmations need `freeze`"


def _twice(keys: Iterable[str]) -> list[str]:
    return [key for key, uses in Counter(keys).items() if uses > 1]


def _role_faults(procedure: Procedure) -> Iterator[str]:
    presiding = [role for role in procedure.roles if role.presides]
    seats = [(role.seats.min or procedure.convened, role.seats.max) for role in presiding]
    if seats != [(1, 1)]:
        yield "exactly one role, with one seat, must have the ref role:presiding-officer"
    if any(role.blind for role in presiding):
        yield "the presiding officer cannot be blind"
    if any(role.key == AUDIENCE for role in procedure.roles):
        yield f"{AUDIENCE} is built in, and cannot be defined"
    yield from (f"{key} is used twice" for key in _twice(role.key for role in procedure.roles))
    paid = {*procedure.pays.favourable, *procedure.pays.unfavourable}
    for key in paid - {role.key for role in procedure.roles if role.argues}:
        yield f"`pays` names {key}, which is not a role that argues"
    hideable = {role.key for role in procedure.roles if not role.presides}
    for blinding in procedure.blindings:
        for key in set(blinding.blind) - hideable:
            yield f"the blinding {blinding.key} names {key}, which is not a role that can be blind"
        for key in set(blinding.secret) - {phase.key for phase in procedure.phases}:
            yield f"the blinding {blinding.key} names {key}, which is not a phase"


def _answer_faults(procedure: Procedure, phase: Phase) -> Iterator[str]:
    known = {AUDIENCE, *(role.key for role in procedure.roles)}
    yield from (f"`who` names {key}, which is not a role" for key in phase.who if key not in known)
    yield from (f"the field {key} is used twice" for key in _twice(f.key for f in phase.fields))
    for key in {*phase.only, *(key for field in phase.fields for key in field.only)} - known:
        yield f"`only` names {key}, which is not a role"
    if (phase.answers == "repeatable") != (phase.quota > 1):
        yield '`answers = "repeatable"` and a `quota` above 1 go together'
    if phase.answers == "repeatable" and (phase.over != "arena" or AUDIENCE in phase.who):
        yield "repeatable answers are about the whole arena, from a seated role"
    if phase.optional and phase.over != "arena":
        yield "an optional answer is about the whole arena"
    if phase.over == "each_item" and not (procedure.items or procedure.changes_items):
        yield "it is over each item, but the mechanism has no `items`"
    if phase.needs == "any" and (phase.over != "arena" or AUDIENCE in phase.who):
        yield '`needs = "any"` takes one answer about the whole arena, from a seated role'
    for field in phase.fields:
        yield from field.faults_in(procedure, phase)
        if isinstance(field, Rubric) and not procedure.rubrics:
            yield f"{field.key} is a rubric, but the mechanism has no `rubrics`"
        if isinstance(field, Citations) and field.frozen_only and not phase.freeze:
            yield f"{field.key} may cite only frozen evidence, but the phase has no `freeze`"


def _secrecy_faults(procedure: Procedure, phase: Phase) -> Iterator[str]:
    if phase.is_anonymous and phase.reveal == Reveal.AT_ONCE:
        yield "anonymous answers cannot be revealed at once, since their timing would name people"
    if phase.answers == "replaceable" and phase.reveal == Reveal.AT_ONCE:
        yield "an answer that others have seen cannot be replaceable"
    for role in procedure.roles:
        if role.blind and role.key in phase.who and not phase.is_anonymous:
            yield f"{role.key} is blind, so its answers cannot be named"
    hideable = {key for blinding in procedure.blindings for key in blinding.blind}
    if hideable & set(phase.who) and phase.reveal == Reveal.AT_ONCE:
        yield "its answers may be blinded, so they cannot be revealed at once"
    later = procedure.phases[procedure.position(phase.key) + 1 :]
    if phase.reveal == Reveal.ON_RELEASE and not any(other.releases for other in later):
        yield "it is revealed on release, but no later phase `releases`"
    panels = (rule.judged_in for rule in procedure.results.values())
    if phase.reveal == Reveal.AT_ONCE and any(phase.key in phases for phases in panels):
        yield "scorecards cannot be revealed at once, or judges would see each other's"


def _flow_faults(procedure: Procedure, phase: Phase) -> Iterator[str]:
    so_far = procedure.phases[: procedure.position(phase.key) + 1]
    revealed = {
        earlier.key
        for n, earlier in enumerate(so_far, 1)
        if earlier.reveal != Reveal.AT_OUTCOME
        and (earlier.reveal != Reveal.ON_RELEASE or any(p.releases for p in so_far[n:]))
    }
    # A cumulative result reads what there is so far, and is tallied again as more comes in.
    ahead = {later.key for later in procedure.phases[len(so_far) :]}
    hidden = {earlier.key for earlier in so_far} - revealed
    if phase.starts_from and phase.starts_from not in (earlier.key for earlier in so_far):
        yield f"`starts_from` names {phase.starts_from}, which is not an earlier phase"
    for key in phase.tally:
        if key not in procedure.results:
            yield f"`tally` names {key}, which is not a result"
        elif not _is_for_the_few(procedure, procedure.rule(key)) and any(
            place.split(".")[0] in (hidden if procedure.rule(key).cumulative else hidden | ahead)
            for place in procedure.rule(key).inputs()
        ):
            yield f"`tally` names {key}, which reads answers that are not revealed by then"
    if phase.repeat is None:
        return
    if phase.repeat.start not in (earlier.key for earlier in so_far):
        yield f"`repeat` is from {phase.repeat.start}, which is not this phase or an earlier one"
    elif procedure.phase(phase.repeat.start).skip_in_last_round:
        yield "the phase that starts a round cannot be skipped"
    yield from _condition_faults(procedure, phase, "repeat", phase.repeat.when)
    if (when := phase.repeat.when) and not phase.skip_in_last_round:
        field = procedure.places.get(f"{phase.key}.{when.field}")
        if isinstance(field, Choice) and field.labels.keys() <= set(when.equals):
            yield f"every option of {when.field} repeats, so the last round has no way out"


def _is_for_the_few(procedure: Procedure, rule: Rule) -> bool:
    """A running result that no judge sees may read what is sealed until the outcome."""
    judges = {role.key for role in procedure.roles if role.judges}
    return rule.cumulative and bool(rule.only) and not judges & set(rule.only)


def _condition_faults(
    procedure: Procedure, phase: Phase, name: str, condition: Condition | None
) -> Iterator[str]:
    if condition:
        field = procedure.places.get(f"{phase.key}.{condition.field}")
        for option in condition.equals:
            if not isinstance(field, Choice) or option not in field.labels:
                yield f"`{name}` needs a choice called {condition.field} with the option {option}"


def _timing_faults(procedure: Procedure, phase: Phase) -> Iterator[str]:
    if not procedure.in_room and (phase.seconds or phase.minutes < SHORTEST_MINUTES):
        yield f"outside a room, a phase takes whole minutes, and at least {SHORTEST_MINUTES}"
    if not set(phase.floor) <= set(phase.who):
        yield "`floor` names some of the roles in `who`"


def _item_faults(procedure: Procedure, phase: Phase) -> Iterator[str]:
    earlier = procedure.phases[: procedure.position(phase.key)]
    if phase.is_over_offers and not any(other.offers_items for other in earlier):
        yield "it is over exhibits, but no earlier phase creates any"
    if phase.admits and phase.over != "each_exhibit":
        yield '`admits` needs `over = "each_exhibit"`'
    yield from _condition_faults(procedure, phase, "admits", phase.admits)
    yield from _condition_faults(procedure, phase, "stops", phase.stops)
    yield from _condition_faults(procedure, phase, "drops", phase.drops)
    yield from _condition_faults(procedure, phase, "recuses", phase.recuses)
    if phase.carries and (phase.over != "each_exhibit" or phase.carries not in phase.tally):
        yield '`carries` names a result in its own `tally`, and needs `over = "each_exhibit"`'
    title = phase.fields[0]
    if phase.creates and not (title.type == "prose" and title.required and not title.only):
        yield "its first field names what it creates, so it must be required prose"
    if phase.creates and (phase.over != "arena" or phase.reveal != Reveal.AT_CLOSE):
        yield "a phase that creates items is over the arena, and revealed at its close"
    if phase.creates == "version" and (procedure.items or phase.only):
        yield "a version is of the question, and open to all who can see the arena"


def _rule_faults(procedure: Procedure, rule: Rule) -> Iterator[str]:
    for place, wanted in rule.inputs().items():
        field = procedure.places.get(place)
        if field is None or field.type != wanted:
            yield f"{place} is not a {wanted} field"
            continue
        phase = procedure.phase(place.split(".")[0])
        if phase.over not in rule.over or (
            phase.answers == "repeatable" and not rule.reads_repeats
        ):
            yield f"{place} must be answered once, over {listing(rule.over, 'or')}"
        privy = [set(only) for only in (field.only, phase.only) if only]
        if any(not rule.only or set(rule.only) - roles for roles in privy):
            yield f"{place} is confidential, and a result would publish it"
        listed = procedure.items is not None
        if rule.judged_in and "entries" not in rule.wants and listed == (phase.over == "arena"):
            yield f"{place} must be asked over each item"
        seats = sum(role.seats.max for role in procedure.roles if role.key in phase.who)
        if rule.single_answer and phase.needs == "each" and (seats > 1 or AUDIENCE in phase.who):
            yield f"{place} must be in a phase that takes a single answer"
    panel = {key for phase in procedure.phases if phase.key in rule.judged_in for key in phase.who}
    room = sum(role.seats.max for role in procedure.roles if role.key in panel)
    if panel and AUDIENCE not in panel and rule.fewest_judges > room:
        yield f"it needs {rule.fewest_judges} scorecards, and there is room for {room} judges"
    yield from (*rule.faults(procedure.places), *rule.faults_in(procedure))
