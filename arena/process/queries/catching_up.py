"""A juror who joins a convened jury late is asked, in order, all that the others were."""

from arena.process import asking
from arena.process.access import ArenaState
from arena.process.models import Seat, Stage, Turn
from arena.spec import Phase, Procedure, Reveal, RoleRef


def jury_phases(procedure: Procedure) -> list[Phase]:
    """Those in which each juror answers alone, for a tally that a later phase builds on."""
    jurors = {role.key for role in procedure.roles if role.ref == RoleRef.JUROR}
    return [
        phase
        for phase in (procedure.phases if procedure.convened else ())
        if phase.tally and phase.over == "arena" and phase.reveal == Reveal.AT_CLOSE
        if set(phase.who) <= jurors
    ]


def missed(state: ArenaState, up_to: Phase) -> Phase | None:
    """The first of them, as far as this one, that a sitting juror has yet to be asked about."""
    phases = jury_phases(state.procedure)
    for phase in phases[: phases.index(up_to) + 1] if up_to in phases else ():
        if any(asking.items_for(state, phase, seat.role) for seat in _unasked(state, phase)):
            return phase
    return None


def passed_over(state: ArenaState, stage: Stage) -> set[int]:
    """The seats that an earlier run of its phase asked, or that must first catch up."""
    phases, phase = jury_phases(state.procedure), state.procedure.phase(stage.phase)
    if phase not in phases or stage.is_rerun or stage.extra_place:
        return set()
    behind = {seat.pk for p in phases[: phases.index(phase)] for seat in _unasked(state, p)}
    earlier = Turn.objects.filter(stage__arena=stage.arena_id, stage__phase=phase.key)
    asked = earlier.filter(stage__round=stage.round).exclude(stage=stage)
    return behind | set(asked.values_list("seat", flat=True))


def _unasked(state: ArenaState, phase: Phase) -> list[Seat]:
    turns = Turn.objects.filter(stage__arena=state.arena, stage__phase=phase.key)
    asked = set(turns.values_list("seat", flat=True))
    seats = (seat for role in phase.who for seat in state.working_seats(role))
    free = (seat for seat in seats if seat.is_accepted and not state.is_recused(seat.holder))
    return [seat for seat in free if seat.pk not in asked]
