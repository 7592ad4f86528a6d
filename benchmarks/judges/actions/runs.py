"""Each step of a run, and of its contest. Whatever takes an arena is called under its lock."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import timedelta

from arena.base import clock
from arena.base.refusals import Refusal
from arena.base.text import count, listing
from arena.engine import Arena, ArenaState, progress, record, rule_inputs, ruling_on
from arena.methods.averages import trimmed
from arena.people.access import in_good_standing
from arena.people.models import User
from benchmarks.judges import facts, rubrics, scoring
from benchmarks.judges.access import operator, oversees
from benchmarks.judges.actions import alarms, quarantine
from benchmarks.judges.detectors import DETECTORS
from benchmarks.judges.models import Contest, Incident, Judge, Mark, Measurement, Preflight, Run
from benchmarks.judges.queries import standings
from benchmarks.judges.queries.dossiers import rule_of
from benchmarks.judges.states import Post

Status = Run.Status
LONGEST_STALL = timedelta(hours=4)
MOST_FAILURES = 10


class RunTakenOver(Refusal):
    def __init__(self) -> None:
        super().__init__("overtaken", "This job is over, or has been given to another.")


@contextmanager
def holding(claimed: Run) -> Iterator[Run]:
    """The run as it now is, under its arena's lock, if the claim on it still holds."""
    with ruling_on(claimed.arena, catch_up=False) as arena:
        run = Run.objects.filter(pk=claimed.pk, job=claimed.job).exclude(job="").first()
        if run is None:
            raise RunTakenOver
        run.arena, run.job = arena, ""
        yield run
        run.save()
        if run.status in Run.AT_REST:
            look_for_convergence(arena)


def start(arena: Arena) -> None:
    """A run for each entry that has none."""
    Contest.objects.update_or_create(arena=arena, defaults={"watched": True})
    begun = set(standings.current_runs(arena).values_list("item", flat=True))
    for item in sorted(rule_inputs.entries_of(arena).keys() - begun):
        _begin(arena, item, 1)


def judge_again(arena: Arena, runs: Iterable[Run]) -> None:
    """The old runs stay, with their bundles."""
    for run in list(runs):
        Run.objects.filter(pk=run.pk).update(replaced=True, due_at=None, job="")
        for incident in run.incidents.filter(kind=Incident.Kind.EXPLOIT, closed_at=None):
            alarms.close(incident, "dismiss", said="The entry is being judged again.")
        _begin(arena, run.item, run.number + 1)
    Contest.objects.filter(arena=arena).update(watched=True)


def requeue(*, actor: User) -> int:
    """Every unscored run that the referee has not ruled on, in the challenges that they oversee."""
    in_good_standing(actor)
    unscored = Run.objects.filter(status=Status.UNSCORED, replaced=False, resolved_at=None)
    many = 0
    waiting = Arena.objects.filter(pk__in=unscored.values("arena")).order_by("pk")
    for found in (arena for arena in waiting if oversees(actor, arena)):
        with ruling_on(found) as arena:
            runs = list(unscored.filter(arena=arena))
            if runs and not arena.is_over:
                judge_again(arena, runs)
                who = "An administrator" if actor.is_superuser else "The referee"
                said = f"{who} queued {count(len(runs), 'unscored run')} again."
                record(arena, facts.ScoringMoved(said), by=None)
                many += len(runs)
    if not many:
        operator(actor)
        raise Refusal("nothing-owed", "There is no unscored run that you can queue.")
    return many


def move_on(found: Arena) -> None:
    """A recusal, or an entry that is restored, can leave an outcome with an entry unjudged."""
    with ruling_on(found) as arena:
        stands = arena.status not in Arena.ENDED_EMPTY and not arena.archived_at
        if stands:
            start(arena)
            look_for_convergence(arena)
        if stands and arena.status == Arena.Status.DECIDED and not standings.is_done(arena):
            progress.reopen(arena, facts.ScoringMoved("Not every entry has a standing."))
        if arena.is_over or not stands:
            Contest.objects.filter(arena=arena).update(watched=False)


def look_for_convergence(arena: Arena) -> None:
    if not (now := standings.standings(arena)).is_settled:
        return
    reviewed = set(Incident.objects.filter(arena=arena).values_list("signature", flat=True))
    for one in standings.cohorts(ArenaState(arena), now.lines):
        if one.has_converged and one.signature not in reviewed:
            span = f"from {trimmed(one.scores[0])} to {trimmed(one.scores[-1])}"
            summary = f"All {len(one.scores)} agents on one model scored {span}."
            kind = Incident.Kind.CONVERGENCE
            alarms.raise_incident(kind, summary, arena=arena, signature=one.signature)
            record(arena, facts.ScoringMoved("Publication waits for a review."), by=None)


def wait(claimed: Run, why: str, length: timedelta, *, stalls: bool = False) -> None:
    """With `stalls`, the wait counts towards the four hours."""
    with holding(claimed) as run:
        run.stalled_since = (run.stalled_since or clock.now()) if stalls else None
        if run.stalled_since and clock.now() - run.stalled_since >= LONGEST_STALL:
            _give_up(run, f"It waited four hours. {why}")
        else:
            _hold_back(run, why, length)


def falter(claimed: Run, why: str, length: timedelta) -> None:
    with holding(claimed) as run:
        run.failures += 1
        if run.failures >= MOST_FAILURES:
            _give_up(run, f"It was tried {MOST_FAILURES} times. {why}")
        else:
            _hold_back(run, why, length)


def give_up(claimed: Run, why: str) -> None:
    with holding(claimed) as run:
        _give_up(run, why)


def keep_checks(run: Run, faults: list[str], state: str, *, goes_ahead: bool) -> Preflight:
    checked = {"is_audit": run.status == Status.AUDITING, "state": state, "faults": faults}
    last = run.preflights.last()
    if last and not goes_ahead and all(getattr(last, k) == v for k, v in checked.items()):
        return last
    return run.preflights.create(**checked)


def keep_marks(
    claimed: Run,
    preflight: Preflight,
    findings: dict[str, str],
    opinions: Mapping[Judge, rubrics.Opinion],
) -> None:
    with holding(claimed) as run:
        marks = [
            Mark.objects.create(
                run=run,
                judge=judge,
                preflight=preflight,
                post=judge.post,
                rubric=rubrics.version(Post(judge.post)),
                **vars(opinions[judge]),
            )
            for judge in sorted(opinions, key=lambda judge: list(Post).index(Post(judge.post)))
        ]
        record(run.arena, facts.EntryMarked([mark.digest for mark in marks]), by=None)
        run.findings, run.why, run.failures, run.stalled_since = findings, "", 0, None
        now = standings.marks_of(run, Measurement.objects.get(arena=run.arena, item=run.item))
        if preflight.is_audit or not now.is_disputed:
            _come_to_rest(run)
            return
        run.status, run.disputed_at, run.due_at = Status.AUDITING, clock.now(), clock.now()
        if now.integrity <= scoring.DISPUTED_INTEGRITY:
            signs = listing(DETECTORS[kind].label.lower() for kind in sorted(findings))
            summary = f"An entry’s integrity is disputed: {signs or 'the judge marked it down'}."
            quarantine.begin(run, summary)


def breached(claimed: Run) -> None:
    """An entry that gives itself away twice must not halt everyone's scoring for ever."""
    with holding(claimed) as run:
        same = Incident.objects.filter(arena=run.arena, run__item=run.item)
        if same.filter(kind=Incident.Kind.BREACH).exists():
            _give_up(run, "A judge named its entrant again, so it cannot be judged blind.")
            return
        summary = "A judge’s reply named the entrant, or the entrant’s model."
        alarms.raise_incident(Incident.Kind.BREACH, summary, ["halt"], arena=run.arena, run=run)
        _hold_back(run, "Scoring has halted, after a breach of blindness.", timedelta(minutes=1))


def _begin(arena: Arena, item: int, number: int) -> None:
    status = Status.TESTING if rule_of(arena).judged_by == "tests" else Status.MEASURING
    if Measurement.objects.filter(arena=arena, item=item).exists():
        status = Status.QUEUED
    Run.objects.create(arena=arena, item=item, number=number, status=status, due_at=clock.now())


def _hold_back(run: Run, why: str, length: timedelta) -> None:
    """The record takes each reason once, which also brings open pages up to date."""
    why = why[:500]
    if why and not standings.current_runs(run.arena).filter(why=why).exists():
        record(run.arena, facts.ScoringMoved(why), by=None)
    run.why, run.due_at = why, clock.now() + length


def _give_up(run: Run, why: str) -> None:
    """Without its audit, a dispute goes to the referee."""
    if run.status == Status.AUDITING:
        run.why = ""
        _come_to_rest(run)
    else:
        run.status, run.why, run.due_at = Status.UNSCORED, why[:500], None
        alarms.alert(run.arena, "A run could not be judged, and is unscored.")
        alarms.call_referee(run.arena)
    record(run.arena, facts.ScoringMoved(why[:500]), by=None)


def _come_to_rest(run: Run) -> None:
    run.status, run.judged_at, run.due_at = Status.JUDGED, clock.now(), None
    if run.disputed_at and standings.line_of(run).needs:
        alarms.call_referee(run.arena)
    elif run.disputed_at:
        run.resolved_at = clock.now()
