"""Who may see a run, and who may act as the operator. An arena's own policy comes first."""

from django.db.models import Q

from arena.base.refusals import Refusal
from arena.engine import Access, Arena, Contribution, Procedure
from arena.people.access import Viewer, administrator, in_good_standing
from arena.people.models import User
from benchmarks.judges.models import Incident, Run
from benchmarks.judges.rules import AiJudgedRule


def referee_roles(procedure: Procedure) -> tuple[str, ...]:
    rule = procedure.rule_of(AiJudgedRule)
    return procedure.phase(rule.rulings.partition(".")[0]).who if rule else ()


def is_referee(access: Access) -> bool:
    return any(role.key in referee_roles(access.procedure) for role in access.member.own_roles)


def sees_run(access: Access, run: Run, entry: Contribution) -> bool:
    """The referee, once it has come to rest. Others, with its entry, once it is published."""
    readable = (
        access.visibility.sees_content(entry)
        and access.visibility.sees_words(entry)
        and access.visibility.sees_outcome
    )
    return readable and (run.published or (run.status in Run.AT_REST and is_referee(access)))


def has_a_stake(person: User, arena: Arena) -> bool:
    access = Access(person, arena)
    entered = any(
        access.procedure.role(seat.role).is_party for seat in access.state.seats_of(person)
    )
    return entered or access.member.bar is not None or bool(access.member.barred_items)


def operator(viewer: Viewer, arena: Arena | None = None) -> User:
    actor = administrator(viewer)
    in_good_standing(actor)
    if arena and has_a_stake(actor, arena):
        raise Refusal("own-case", "You are not neutral here, so another administrator must.")
    return actor


def oversees(person: User, arena: Arena) -> bool:
    """A neutral administrator who can see it. A private challenge has its referee for that."""
    access = Access(person, arena)
    stands_in = arena.is_private and is_referee(access)
    entitled = stands_in or (person.is_superuser and access.visibility.sees_arena)
    return entitled and not has_a_stake(person, arena)


def overseers(arena: Arena) -> list[User]:
    seated = arena.seats.filter(role__in=referee_roles(arena.procedure)).values("holder")
    people = User.objects.filter(Q(is_superuser=True) | Q(pk__in=seated)).order_by("pk")
    return [person for person in people if oversees(person, arena)]


def handles(person: User, incident: Incident) -> bool:
    """A breach is a judge's fault, which halts every challenge, and says nothing of its own."""
    arena = incident.arena
    if arena is None or incident.kind == Incident.Kind.BREACH:
        return person.is_superuser and not (arena and has_a_stake(person, arena))
    # All that is left to do about an exploit is to add a rule for the whole site.
    is_for_them = person.is_superuser or incident.kind == Incident.Kind.CONVERGENCE
    return is_for_them and oversees(person, arena)
