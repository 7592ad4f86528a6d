"""The deterministic judge: a built-in metric, or the results that a runner posts."""

from collections.abc import Sequence
from datetime import timedelta
from fractions import Fraction
from typing import Any

from arena.base import clock, text
from arena.base.digests import random_key
from arena.base.refusals import Invalid, Refusal
from arena.challenges import stored
from arena.challenges.queries import frozen
from arena.engine import Arena, ArenaState, record
from arena.methods.prizes import points
from arena.people.models import User
from benchmarks.judges import facts, material
from benchmarks.judges.access import has_a_stake, operator
from benchmarks.judges.actions import runs
from benchmarks.judges.models import Measurement, Run
from benchmarks.judges.queries.dossiers import Dossier
from benchmarks.judges.runner.protocol import REPEATS, Results, RunnerJob, TestAttempt, TestInput

SLACK = timedelta(minutes=10)
AFTER_A_PROBLEM = timedelta(minutes=15)
ERASED = "Part of the entry, or of what it is judged against, has been erased."


def by_metric(claimed: Run, dossier: Dossier) -> None:
    """It is the less consistent, the further its public and hidden rows are apart."""
    rule, work = dossier.rule, dossier.part(dossier.rule.work)
    if not (answers := frozen(dossier.state, rule.answers)):
        runs.give_up(claimed, ERASED)
        return
    frozen_as = (rule.metric, dossier.arena.lot_seed)
    try:
        scored = stored.score(answers["digest"], work["digest"], *frozen_as)
    except Refusal as refusal:
        if refusal.code == "busy":
            runs.falter(claimed, "Its scoring did not finish in time.", AFTER_A_PROBLEM)
        elif refusal.code == "overran":
            runs.give_up(claimed, "It could not be scored within the limits on time and memory.")
        else:
            raise
        return
    public, hidden = (
        points(Fraction(repr(one.value)), Fraction(rule.baseline), Fraction(rule.goal))
        for one in (scored.public, scored.hidden)
    )
    raw = {
        "public": repr(scored.public.value),
        "hidden": repr(scored.hidden.value),
        "rows": len(stored.key(answers["digest"], *frozen_as).hidden),
    }
    _keep(claimed, hidden, 100 - abs(public - hidden), raw=raw)


def claim(*, actor: User) -> RunnerJob | None:
    """The expected outputs stay here, so nothing on the runner's machine can read them."""
    operator(actor)
    due = Run.objects.filter(status=Run.Status.TESTING, due_at__lte=clock.now())
    for run in due.filter(arena__status=Arena.Status.RUNNING).order_by("due_at", "pk"):
        if has_a_stake(actor, run.arena):
            continue
        dossier, run.job = Dossier(ArenaState(run.arena), run.item), random_key()
        rule, tests = dossier.rule, dossier.tests
        longest = timedelta(seconds=len(tests) * REPEATS * (rule.seconds + 1)) + SLACK
        if not due.filter(pk=run.pk).update(job=run.job, due_at=clock.now() + longest):
            continue
        if not (tests and dossier.is_whole):
            runs.give_up(run, ERASED)
            continue
        work = dossier.part(rule.work)
        return RunnerJob(
            key=run.job,
            command=rule.argv,
            seconds=rule.seconds,
            megabytes=rule.megabytes,
            name=rule.name_for(work),
            sha256=work["digest"],
            tests=[TestInput(args=test.args, input=test.input) for test in tests],
        )
    return None


def held_by(actor: User, job: str) -> tuple[Run, Dossier]:
    operator(actor)
    run = Run.objects.filter(status=Run.Status.TESTING, job=text.plain(job)).exclude(job="").first()
    if run is None:
        raise runs.RunTakenOver
    operator(actor, run.arena)
    return run, Dossier(ArenaState(run.arena), run.item)


def post(*, actor: User, job: str, results: Results) -> None:
    """A runner's own problem is never a score."""
    run, dossier = held_by(actor, job)
    if results.problem:
        runs.falter(run, f"The runner failed: {text.one_line(results.problem)}", AFTER_A_PROBLEM)
        return
    if len(results.tests) != len(dossier.tests):
        raise Invalid("tests", f"Give the attempts at each of the {len(dossier.tests)} tests.")
    judged = [_judged(*pair) for pair in zip(dossier.tests, results.tests, strict=True)]
    raw = [one for one, _ in judged]
    passed = sum(one["verdict"] == "passed" for one in raw)
    steady = sum(len({(a.ended, a.sha256) for a in tried}) == 1 for tried in results.tests)
    shares = (Fraction(100 * many, len(raw)) for many in (passed, steady))
    _keep(run, *shares, raw={"tests": raw}, printed=[said for _, said in judged], by=actor)


def _judged(test: material.Test, attempts: Sequence[TestAttempt]) -> tuple[dict[str, Any], str]:
    """It must pass every time. What is kept of its output is from the first time it did not."""
    expected = material.output_digest(test.output)
    wrong = next((a for a in attempts if (a.ended, a.sha256) != ("finished", expected)), None)
    if wrong is None and len(attempts) < REPEATS:
        raise Invalid("tests", f"A test that passes is run {REPEATS} times.")
    verdict = wrong.ended.replace("finished", "wrong output") if wrong else "passed"
    tried = [{"ended": a.ended, "milliseconds": a.milliseconds} for a in attempts]
    return {"verdict": verdict, "attempts": tried}, text.plain(wrong.printed) if wrong else ""


def _keep(claimed: Run, correctness: Fraction, consistency: Fraction, **more: Any) -> None:
    with runs.holding(claimed) as run:
        taken = Measurement.objects.create(
            arena=run.arena,
            item=run.item,
            correctness=str(correctness),
            consistency=str(consistency),
            **more,
        )
        record(run.arena, facts.EntryMeasured(taken.digest), by=None)
        run.status, run.due_at, run.why, run.failures = Run.Status.QUEUED, clock.now(), "", 0
