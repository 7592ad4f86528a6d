from django.db.models import Q, QuerySet

from arena.engine import Arena, scopes
from arena.people.access import Viewer
from governance.checks import OPENING
from governance.models import Gate, GateRun


def gates() -> list[Gate]:
    """The latest version of each that has not been retired."""
    return [gate for gate in {g.name: g for g in Gate.objects.all()}.values() if gate.checks]


def gates_on(arena: Arena, transition: str) -> list[Gate]:
    applying = (gate for gate in gates() if gate.mechanism in ("", arena.procedure.slug))
    return [gate for gate in applying if gate.transition == transition]


def runs(viewer: Viewer) -> QuerySet[GateRun]:
    """A run can give away a score, so it is seen with the outcome."""
    seen = GateRun.objects.filter(arena__in=scopes.visible_arenas(viewer))
    hidden = Q(arena__in=scopes.blinded_in(viewer)) & ~Q(gate__transition=OPENING)
    return seen.exclude(hidden).select_related("gate", "arena")
