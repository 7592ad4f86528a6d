"""Drawing a benchmark's juries, and showing them the evidence."""

from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction

from arena.base import clock
from arena.base.refusals import Refusal, or_not_found
from arena.base.text import count
from arena.engine import (
    AUDIENCE,
    Access,
    Arena,
    ArenaState,
    Turn,
    convening,
    progress,
    ruling_on,
    turns,
)
from arena.people.models import User
from arena.setup.actions.proposing import ArenaProposal, drawn_up
from benchmarks.skills import access as policy
from benchmarks.skills.actions import gold
from benchmarks.skills.models import Benchmark, Checkpoint
from benchmarks.skills.queries import evidence, families, usage
from benchmarks.skills.rules import FEWEST_JURORS, Credit, Reuse
from governance.access import senators

JURORS = 5


@dataclass(frozen=True)
class Exhibit:
    performance: evidence.Performance | None
    # Not until the bands are in, since the amount of use could tell which skill it is.
    reuse: list[usage.SkillUse]
    facts: list[usage.RubricFact]


def empanel(benchmark: Benchmark, arena: Arena) -> str:
    """Returns why it cannot yet, if it cannot. The caller holds the arena's lock."""
    juror, foreperson = evidence.roles_in(arena.procedure)
    if ArenaState(arena).working_seats(juror):
        return ""
    drawn = _drawn(benchmark, arena, arena.lot_seed)[:JURORS]
    if len(drawn) < FEWEST_JURORS:
        lacking = count(FEWEST_JURORS - len(drawn), "more person", "more people")
        return f"Its jury needs {lacking} with no tie to the skill or its tasks."
    for role, person in [*((juror, one) for one in drawn), (foreperson, drawn[0])]:
        convening.seat(arena, role, person)
    return ""


def refill(benchmark: Benchmark, arena: Arena, lost: frozenset[str]) -> None:
    """After a recusal. The caller holds the arena's lock."""
    juror, foreperson = evidence.roles_in(arena.procedure)
    sat = {seat.holder_id for seat in ArenaState(arena).seats if seat.role != AUDIENCE}
    fresh = [p for p in _drawn(benchmark, arena, arena.lot_seed) if p.pk not in sat]
    if juror in lost and fresh:
        convening.replace(arena, juror, fresh[0])
    sitting = [seat.holder for seat in ArenaState(arena).working_seats(juror) if seat.holder]
    if foreperson in lost and sitting:
        convening.replace(arena, foreperson, sitting[0])
    progress.go_back_for_a_new_juror(arena)


def pass_the_signature(arena: int) -> None:
    """From a foreperson who is overdue, to the next juror who has given a verdict."""
    with ruling_on(Arena(pk=arena)) as locked:
        state, (juror, foreperson) = ArenaState(locked), evidence.roles_in(locked.procedure)
        late = [t for t in state.turns if t.is_open and t.overdue and t.seat.role == foreperson]
        asked = {seat.holder for seat in state.seats if seat.role == foreperson}
        spoke = (seat.holder for seat in state.working_seats(juror) if seat.has_spoken)
        if late and (person := next((one for one in spoke if one and one not in asked), None)):
            turns.lapse(late, Turn.State.MISSED)
            convening.set_roll(locked, foreperson, [])
            convening.replace(locked, foreperson, person)


@transaction.atomic
def call_checkpoint(checkpoint: int) -> None:
    """One at a time, in order. With too few people free, it is tried again the next day."""
    found = Checkpoint.objects.select_for_update().get(pk=checkpoint)
    benchmark = found.benchmark
    if found.due_at is None or found.due_at > clock.now():
        return
    earlier = benchmark.checkpoints.filter(day__lt=found.day).select_related("arena")
    waits = any(one.due_at or (one.arena and not one.arena.is_over) for one in earlier)
    seed = f"{benchmark.arena.lot_seed}:{found.day}"
    drawn = [] if waits else _drawn(benchmark, benchmark.arena, seed)[:JURORS]
    found.due_at = clock.now() + timedelta(days=1)
    if len(drawn) >= FEWEST_JURORS:
        found.arena, found.due_at = _convene_checkpoint(found, drawn), None
    found.save()


def exhibit(access: Access) -> Exhibit:
    """The one way in which a task's answer reaches a juror."""
    benchmark = or_not_found(evidence.benchmark_of(access.arena))
    access.require(policy.why_no_evidence(access))
    assert access.person is not None
    used, rule = usage.reuse(benchmark.version.skill), access.procedure.rule_of(Credit)
    facts = usage.rubric_facts(benchmark.version.skill)
    if rule is None:
        return Exhibit(None, used, facts)
    if benchmark.answered_at is None:
        raise Refusal("out-of-turn", "The skill is still answering its tasks.")
    tasks = (attempt.task for attempt in benchmark.attempts.select_related("task"))
    gold.expose(tasks, access.person, f"judging benchmark {benchmark.pk}", with_answer=True)
    own = Turn.objects.filter(stage__arena=access.arena, seat__holder=access.person)
    banded = own.filter(
        stage__phase=rule.bands.split(".")[0], stage__closed_at__isnull=False
    ).exists()
    performance = evidence.performance(benchmark)
    return Exhibit(performance, used, facts) if banded else Exhibit(performance, [], [])


def _drawn(benchmark: Benchmark, arena: Arena, seed: str) -> list[User]:
    """Senators come last, so that some are left to hear an appeal."""
    return convening.drawn(
        arena,
        seed,
        parties=[benchmark.version.skill.owner, benchmark.runner],
        apart=[benchmark.gold.curator_id],
        last={senator.pk for senator in senators()},
    )


def _convene_checkpoint(checkpoint: Checkpoint, jurors: list[User]) -> Arena:
    benchmark, mechanism = checkpoint.benchmark, families.mechanism()
    skill, whole = benchmark.version.skill, mechanism.procedure
    proposal = ArenaProposal(
        format=next(one.key for one in whole.formats if whole.in_format(one.key).rule_of(Reuse)),
        question=f"How far is the skill {skill.name} reused, {checkpoint.day} days on?",
        background=f"This revisits [benchmark {benchmark.pk}]({benchmark.get_absolute_url()}).",
        audience=Arena.Audience.PUBLIC if skill.public else Arena.Audience.MEMBERS,
        rubric=benchmark.arena.procedure.rubrics[0],
        notice=benchmark.arena.terms.notice,
    )
    terms = drawn_up(mechanism, proposal)
    juror, foreperson = evidence.roles_in(terms.procedure)
    return convening.convene(mechanism, terms, {juror: jurors, foreperson: jurors[:1]})
