"""Random actions, actors and jumps of the clock, from every phase of every mechanism."""

from collections import Counter
from contextlib import ExitStack, suppress
from datetime import timedelta
from random import Random

import pytest
from django.db import transaction
from django.test import Client
from hypothesis import note
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from arena.base import clock
from arena.base.refusals import Refusal
from arena.catalogue.built_in import BUILT_IN
from arena.process.actions.acting import lock
from arena.process.actions.progress import settle
from arena.process.models import Arena
from arena.process.queries.installed import mechanism
from arena.records.database import VERIFY_CHECKS, findings
from arena.spec.files import read_file
from tests.conftest import START
from tests.fuzzing.moves import NAMES, Moves, Table
from tests.fuzzing.trying import SEED, TIMES, bounded, seeded, undone
from tests.fuzzing.winding_up import MOST_ROUNDS, WindingUp

pytestmark = pytest.mark.slow

PROCEDURES = [read_file(path) for path in sorted(BUILT_IN.glob("*.toml"))]
EVERY = [(p.slug, format) for p in PROCEDURES for format in [f.key for f in p.formats] or [None]]
DICE = st.integers(0, 2**32)
MINUTES = [1, 60, 24 * 60, 8 * 24 * 60, 400 * 24 * 60]
PAGES = ["", "record/", "report/", "seats/", "items/", "export.json", "export.md", "export.csv"]


class Machine(RuleBasedStateMachine):
    """It starts where the table's script has got to, and leaves no trace."""

    def __init__(self, table, done, name, phases):
        super().__init__()
        self.name, self.phases = name, phases
        self.table, self.arena, self.done = table, table.arena, done
        self.frame = ExitStack()
        self.frame.enter_context(undone())
        self.script, self.steps, self.sound = table.random, 0, True

    def attempt(self, moves, dice):
        """More is mixed in, since Hypothesis likes to repeat a number."""
        self.steps, self.sound = self.steps + 1, False
        random = Random(f"{dice} {SEED} {self.name} {self.steps}")
        move = random.choice(moves)
        note(move)
        with suppress(Refusal):
            getattr(Moves(self.table, random), move)()
            self.done[move] += 1
        self.sound = True

    @rule(dice=DICE)
    def act(self, dice):
        """Most moves are refused in most phases, so a step makes several."""
        for _ in range(3):
            self.attempt(NAMES, dice)

    @rule(dice=DICE)
    def answer(self, dice):
        self.attempt(["answer", "answer_wrongly", "all_answer"], dice)
        self.attempt(NAMES, dice)

    @rule(minutes=st.sampled_from(MINUTES), swept=st.booleans(), dice=DICE)
    def wait(self, minutes, swept, dice):
        """The worker may get there first, or an action may."""
        self.jump(clock.now() + timedelta(minutes=minutes), swept)
        self.attempt(NAMES, dice)

    def jump(self, moment, swept=True):
        self.frame.enter_context(clock.set_to(moment))
        self.arena.refresh_from_db()
        if swept and self.arena.due_at and self.arena.due_at <= moment:
            with transaction.atomic():
                settle(lock(self.arena.pk))
            self.arena.refresh_from_db()
            assert self.arena.due_at is None or self.arena.due_at > moment

    @invariant()
    def something_will_move_it_on(self):
        arena = Arena.objects.get(pk=self.arena.pk)
        if arena.status in ("running", "paused"):
            phase = arena.procedure.phase(arena.stages.get(closed_at=None).phase)
            assert arena.paused_at if arena.status == "paused" else arena.due_at or phase.waits_for

    def teardown(self):
        with self.frame:
            if self.sound and self.steps > 3:  # Hypothesis always begins with a run of one step.
                if TIMES > 1 or self.table.random.random() < 0.25:
                    self.look()
                WindingUp(self.table, self.jump).carry_on(self.phases)
                assert findings(Arena.objects.get(pk=self.arena.pk)) == []
                assert [finding for check in VERIFY_CHECKS for finding in check()] == []
        self.table.random = self.script
        self.arena.refresh_from_db()

    def look(self):
        client, random = Client(), self.table.random
        client.force_login(random.choice(self.table.everyone))
        page = random.choice(PAGES)
        assert client.get(self.arena.get_absolute_url() + page).status_code in (200, 403, 404)


def starts(table):
    """Play the script, and stop before it opens, as each phase first opens, and at the outcome."""
    seen = set()
    yield "the start"
    table.gather()
    script = table.steps()
    while stage := table._open_stage():
        if stage.phase not in seen:
            seen.add(stage.phase)
            yield stage.phase
        next(script, None)
    yield "the outcome"


def throw(table, start, done, steps, phases):
    """Afterwards it must get through so many more phases, or end."""
    name = f"{table.procedure.slug} {start}"
    machine = seeded(name)(lambda: Machine(table, done, name, phases))
    run_state_machine_as_test(machine, settings=bounded(2, stateful_step_count=steps))


@pytest.fixture(autouse=True)
def _stopped_clock():
    with clock.set_to(START):
        yield


@pytest.mark.parametrize("slug", [procedure.slug for procedure in PROCEDURES])
def test_random_play_neither_crashes_nor_sticks_and_the_record_verifies(people, slug):
    table, done = Table(mechanism(slug), people), Counter()
    table.gather()
    throw(table, "the opening", done, steps=4, phases=1)
    assert done


@pytest.mark.parametrize(("slug", "format"), EVERY)
def test_the_same_holds_from_every_phase_on_the_way_to_an_outcome(people, slug, format):
    table, done, begun = Table(mechanism(slug), people, format), Counter(), set()
    for start in starts(table):
        begun.add(start)
        throw(table, start, done, steps=5, phases=1 if TIMES == 1 else MOST_ROUNDS)
    played = set(table.arena.stages.values_list("phase", flat=True))

    assert table.arena.status == "decided"
    assert len(played - begun) <= 1  # The script passes straight through one that nobody answers.
    assert done.total() >= len(begun)
