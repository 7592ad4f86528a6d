"""Who may see a run, and who may act as the operator. An arena's own policy comes first."""

from arena.base.refusals import Refusal
from arena.people.access import Viewer, administrator, in_good_standing
from arena.people.models import User
from arena.process.access import Access
from arena.process.models import Arena, Contribution
from arena.process.procedure import Procedure
from benchmarks.judges.models import Run
from benchmarks.judges.rules import Scored


def referee_roles(procedure: Procedure) -> tuple[str, ...]:
    rule = procedure.rule_of(Scored)
    return procedure.phase(rule.rulings.partition(".")[0]).who if rule else ()


def is_referee(access: Access) -> bool:
    return any(role.key in referee_roles(access.procedure) for role in access.own_roles)


def sees_run(access: Access, run: Run, entry: Contribution) -> bool:
    """The referee, once it has come to rest. Others, with its entry, once it is published."""
    readable = access.sees_content(entry) and access.sees_words(entry) and access.sees_outcome
    return readable and (run.published or (run.status in Run.AT_REST and is_referee(access)))


def has_a_stake(person: User, arena: Arena) -> bool:
    access = Access(person, arena)
    entered = any(access.procedure.role(seat.role).is_party for seat in access.seats_of(person))
    return entered or access.bar is not None or bool(access.barred_items)


def operator(viewer: Viewer, arena: Arena | None = None) -> User:
    actor = administrator(viewer)
    in_good_standing(actor)
    if arena and has_a_stake(actor, arena):
        raise Refusal("own-case", "You are not neutral here, so another administrator must.")
    return actor
