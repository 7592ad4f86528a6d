"""What a gate can ask for, and the steps that it can stand on. Other packages add to both."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from arena.evidence import identifiers
from arena.process.access import Floor
from arena.process.models import Arena
from arena.process.queries.answers import counted, revealed, sources, standing_figures


@dataclass(frozen=True)
class Check:
    label: str
    # What the arena has of it. None is nothing at all, and always fails.
    measure: Callable[[Arena], int | Fraction | None]
    most: int = 1000
    needs_outcome: bool = False


def _citations(arena: Arena) -> int:
    terms = arena.terms
    named = identifiers.find("\n".join([terms.question, terms.background, *terms.subjects]))
    return len({source.ref for source in named} | {c.ref for c in sources(arena, revealed(arena))})


def _composite(arena: Arena) -> Fraction | None:
    scores = (figures.lowest_score for figures in standing_figures(arena))
    return next((score for score in scores if score is not None), None)


def _judges(arena: Arena) -> int:
    """Those who are seated, and once there is an outcome, those whose answers it counts."""
    procedure, floor = arena.procedure, Floor(arena)
    roles = [role.key for role in procedure.roles if role.judges]
    if not arena.decided_at:
        return sum(seat.is_accepted for role in roles for seat in floor.working_seats(role))
    phases = [phase.key for phase in procedure.phases if procedure.is_counted(phase)]
    answers = counted(arena).filter(role__in=roles, stage__phase__in=phases)
    return len(set(answers.values_list("author", flat=True)))


OPENING, OUTCOME, PAYOUT = "opening", "outcome", "payout"
TRANSITIONS = {
    OPENING: "Opening an arena",
    OUTCOME: "An outcome becoming final",
    PAYOUT: "Releasing a payout",
}
CHECKS = {
    "citations": Check("Sources cited", _citations),
    "composite": Check("Composite score, of 100", _composite, most=100, needs_outcome=True),
    "judges": Check("Judges", _judges),
}
