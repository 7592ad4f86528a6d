"""An arena is stuck if time, and officers who are new to it, cannot move it on.

Nobody withdraws or voids it, which would always work. Nobody answers either, except a referee
whose ruling the procedure waits for.
"""

from datetime import timedelta
from functools import cached_property

from arena.base import clock
from arena.base.digests import random_key
from arena.base.refusals import Refusal
from arena.process import hooks
from arena.process.access import ArenaState
from arena.process.actions import chairing, conflicts
from arena.process.actions.seating import WITH_NO_CONFLICT, Occupant
from arena.process.models import Conflict
from arena.setup.actions import proposing, seats
from tests.cast import account, officer
from tests.fuzzing.moves import WHY

# Each round ends a phase or lifts a pause, and no mechanism needs so many.
MOST_ROUNDS = 100


def newcomer():
    return account(f"Test Newcomer {random_key()[:8]}")


class WindingUp:
    def __init__(self, table, jump):
        self.table, self.arena, self.jump = table, table.arena, jump
        self.refusals = {}

    def carry_on(self, phases):
        enough = self.arena.stages.count() + phases
        for _ in range(MOST_ROUNDS):
            stage = self.table._open_stage()
            if self.arena.is_over or (stage and stage.number >= enough):
                return
            if stage is None:
                self.gather()
            elif self.arena.status == "paused":
                self.attempt(chairing.resume, self.clerk, reason=WHY)
                self.attempt(chairing.advance, self.clerk, stage=stage.number, reason=WHY)
            elif self.arena.due_at:
                self.jump(max(self.arena.due_at, clock.now()))
            else:
                self.jump(clock.now() + timedelta(days=1))
                for work in hooks.awaited_in(self.arena.procedure):
                    work.rehearse(self.arena)
                self.referee(stage)
        where = f"{self.arena.status} at {stage.phase if stage else 'the start'}"
        raise AssertionError(f"It is stuck, {where}. The last refusals: {self.refusals}")

    @cached_property
    def clerk(self):
        return officer(self.table.people, "clerk", holder=newcomer())

    @cached_property
    def conflict_officer(self):
        return officer(self.table.people, "conflict-officer", holder=newcomer())

    def attempt(self, action, actor, **arguments):
        try:
            action(actor=actor, arena=self.arena, **arguments)
        except Refusal as refusal:
            self.refusals[action.__name__] = refusal.message

    def referee(self, stage):
        if self.table._open_stage() != stage:
            return
        self.fill_seats()
        self.accept_seats()
        phase = self.arena.procedure.phase(stage.phase)
        for seat in self.arena.seats.filter(role__in=phase.who, state="accepted"):
            try:
                self.table._answer(seat.holder, phase, stage.round)
            except Refusal as refusal:
                self.refusals["referee"] = refusal.message

    def accept_seats(self):
        for case in self.arena.conflicts.filter(state__in=Conflict.OPEN):
            self.attempt(conflicts.clear, self.conflict_officer, case=case.key, reason=WHY)
        for seat in self.arena.seats.filter(state="invited", holder__isnull=False):
            self.attempt(seats.take_seat, seat.holder, seat=seat.key, acceptance=WITH_NO_CONFLICT)

    def gather(self):
        self.accept_seats()
        if chair := ArenaState(self.arena).presider:
            self.attempt(proposing.drop_amendment, chair, reason=WHY)
            self.attempt(proposing.open_arena, chair, override=WHY)
        if self.table._open_stage() is None:
            self.fill_seats()
            self.jump(clock.now() + timedelta(days=1))

    def fill_seats(self):
        for seat in self.arena.seats.exclude(state__in=["accepted", "ended"]):
            taking = {"seat": seat.key, "occupant": Occupant(newcomer())}
            self.attempt(seats.swap_seat, self.clerk, reason=WHY, **taking)
        for role in self.arena.procedure.roles:
            held = self.arena.seats.filter(role=role.key, duty="regular").exclude(state="ended")
            if held.count() < len(self.table.cast.get(role.key, [role])):
                taking = {"role": role.key, "occupant": Occupant(newcomer())}
                self.attempt(seats.add_seat, self.clerk, **taking)
