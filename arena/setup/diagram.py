"""Where to draw a mechanism's phases: top to bottom, with an arrow back if they repeat."""

from dataclasses import dataclass

from arena.base.text import listing, shorten
from arena.spec.phases import Phase, Reveal
from arena.spec.schema import Procedure

STEP = 66


@dataclass(frozen=True)
class PhaseBox:
    y: int
    label: str
    colour: str
    detail: str


@dataclass(frozen=True)
class Diagram:
    boxes: list[PhaseBox]
    height: int
    # The heights at which the arrow back leaves and arrives.
    loop: tuple[int, int] | None


def diagram(procedure: Procedure) -> Diagram:
    boxes = [
        PhaseBox(
            n * STEP, shorten(_label(phase), 36), procedure.colour(phase), _detail(procedure, phase)
        )
        for n, phase in enumerate(procedure.phases)
    ]
    result = shorten(procedure.rule(procedure.outcome[0]).label, 44)
    boxes.append(PhaseBox(len(boxes) * STEP, "Outcome", "good", result))
    ends = [procedure.position(phase.key) * STEP for phase in procedure.loop]
    return Diagram(boxes, len(boxes) * STEP - 12, (ends[-1] + 34, ends[0] + 16) if ends else None)


def _label(phase: Phase) -> str:
    marks = ["frozen"] * phase.freeze + ["sealed"] * (phase.reveal != Reveal.AT_ONCE)
    return f"{phase.label} ({', '.join(marks)})" if marks else phase.label


def _detail(procedure: Procedure, phase: Phase) -> str:
    roles = (procedure.role(key).label for key in phase.who)
    who = (
        "Everyone"
        if len(phase.who) > 3
        else listing(roles, "or" if phase.needs == "any" else "and")
    )
    return f"{shorten(who, 32)} · {phase.length_in_words}"
