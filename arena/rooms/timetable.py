"""Fits a mechanism's phases into the time that a meeting has."""

from arena.base.refusals import Invalid
from arena.engine import Procedure, spec

SHORTEST_MINUTES, LONGEST_MINUTES = 10, 240
STEP = spec.SHORTEST_SECONDS_IN_A_ROOM


def laid_out(procedure: Procedure, minutes: int) -> dict[str, int]:
    """Seconds by phase, in half minutes, which add up to the length.

    A poll shrinks with the meeting, but takes no longer in a long one. Speakers share the rest.
    """
    usual = {phase.key: phase.length.total_seconds() for phase in procedure.phases}
    least = max(SHORTEST_MINUTES, len(usual))
    if not least <= minutes <= LONGEST_MINUTES:
        raise Invalid("minutes", f"A meeting takes from {least} to {LONGEST_MINUTES} minutes.")
    spoken = [phase.key for phase in procedure.phases if phase.floor] or list(usual)
    scale = min(1, 60 * minutes / sum(usual.values()))
    steps = {key: 1 if key in spoken else max(1, int(usual[key] * scale / STEP)) for key in usual}
    for _ in range(60 * minutes // STEP - sum(steps.values())):
        steps[max(spoken, key=lambda key: usual[key] / (steps[key] + 0.5))] += 1
    return {key: STEP * many for key, many in steps.items()}
