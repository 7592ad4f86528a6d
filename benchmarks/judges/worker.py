"""Takes up calibrations and runs. Any number of threads and processes may run it."""

import logging
from contextlib import suppress
from datetime import timedelta

from arena.agents.calling import OverSpendingCap
from arena.agents.conversation import MOST_REPAIRS, NoValidAnswer
from arena.agents.providers import ModelRefused, ProviderFailure
from arena.agents.worker import lease
from arena.base import clock
from arena.base.digests import random_key
from arena.engine import Arena, ArenaState
from benchmarks.judges import rubrics
from benchmarks.judges.actions import measuring, panel, runs
from benchmarks.judges.hearing import hear
from benchmarks.judges.models import Contest, Incident, Judge, Run
from benchmarks.judges.queries import panel as judges
from benchmarks.judges.queries import preflight
from benchmarks.judges.queries.dossiers import Dossier
from benchmarks.judges.states import FIRST_PASS, Post, State

LOOKS_AGAIN = timedelta(minutes=1)
WHEN_CAPPED = timedelta(minutes=30)
AT_ONCE = timedelta()

logger = logging.getLogger(__name__)


def check_contests() -> None:
    for contest in Contest.objects.filter(watched=True).select_related("arena"):
        try:
            runs.move_on(contest.arena)
        except Exception:
            logger.exception("The scoring of arena %s could not move on.", contest.pk)


def calibrate_judges() -> None:
    for judge in Judge.objects.filter(ended_at=None).select_related(
        "agent__account", "calibration"
    ):
        this, last = Judge.objects.filter(pk=judge.pk), judge.calibration
        if last and last.rubric != rubrics.version(Post(judge.post)):  # Crux has been upgraded.
            this.filter(due_at__gt=clock.now() + WHEN_CAPPED).update(due_at=clock.now())
        due = this.filter(due_at__lte=clock.now())
        if judge.agent.account.is_active and due.exists() and due.update(due_at=lease()):
            try:
                _calibrate(judge)
            except ProviderFailure as failure:
                this.update(due_at=clock.now() + failure.wait(panel.failed(judge, failure)))
            except OverSpendingCap as capped:
                this.update(due_at=clock.now() + WHEN_CAPPED, problem=str(capped))


def judge_due_runs() -> None:
    while run := _claimed():
        with suppress(runs.RunTakenOver):
            try:
                _take_up(run)
            except runs.RunTakenOver:
                raise
            except OverSpendingCap as capped:
                runs.wait(run, str(capped), WHEN_CAPPED)
            except Exception:
                logger.exception("A run in arena %s failed.", run.arena_id)
                runs.falter(run, "Crux itself failed. Its operator can see why.", LOOKS_AGAIN)


def _calibrate(judge: Judge) -> None:
    def renew() -> None:
        Judge.objects.filter(pk=judge.pk).update(due_at=lease())

    post, key, pairs, reported = Post(judge.post), random_key(), [], ""
    try:
        for case in judges.calibration_cases():
            heard = hear(judge, case.evidence, key, None, renew)
            given = rubrics.score_of(post, heard.opinion.ratings, heard.opinion.adjustment)
            pairs.append([str(given), str(case.known(post))])
            reported = heard.reported_model
    except (NoValidAnswer, ModelRefused):
        pairs = []
    panel.calibrated(judge, key, pairs, reported)


def _claimed() -> Run | None:
    """If its worker dies, the claim runs out, and another takes it up."""
    due = Run.objects.filter(due_at__lte=clock.now()).exclude(status=Run.Status.TESTING)
    ready = due.filter(arena__status=Arena.Status.RUNNING).order_by("due_at", "pk")
    for pk in ready.values_list("pk", flat=True)[:10]:
        job = random_key()
        if due.filter(pk=pk).update(job=job, due_at=lease()):
            return Run.objects.select_related("arena").filter(pk=pk, job=job).first()
    return None


def _take_up(run: Run) -> None:
    dossier = Dossier(ArenaState(run.arena), run.item)
    if not (dossier.is_whole and dossier.task):
        runs.give_up(run, measuring.ERASED)
    elif dossier.state.is_withheld(dossier.entry):
        runs.wait(run, "", WHEN_CAPPED)
    elif run.status == Run.Status.MEASURING:
        measuring.by_metric(run, dossier)
    else:
        _check_and_judge(run, dossier)


def _check_and_judge(run: Run, dossier: Dossier) -> None:
    is_audit = run.status == Run.Status.AUDITING
    findings = run.findings if is_audit else dossier.findings()
    it = preflight.PreflightInputs(dossier, dossier.blind(findings), judges.panel())
    faults, condition = preflight.faults(it), it.panel.condition
    why, unheard = preflight.why_queued(it, faults), is_audit and Post.AUDIT not in condition.seated
    checks = runs.keep_checks(run, faults, condition.state, goes_ahead=not (why or unheard))
    if why or unheard:
        stalls = unheard or State.EMERGENCY in condition.reasons
        runs.wait(run, why or "The audit judge is down.", LOOKS_AGAIN, stalls=stalls)
        return
    sitting = [it.panel.seated[post] for post in ((Post.AUDIT,) if is_audit else FIRST_PASS)]
    if (opinions := _opinions(run, it, sitting)) is None:
        return
    if judges.is_open(Incident.Kind.BREACH):
        runs.wait(run, "", AT_ONCE)
        return
    runs.keep_marks(run, checks, findings, opinions)
    for judge in sitting:
        panel.watch(judge)


def _opinions(
    run: Run, it: preflight.PreflightInputs, sitting: list[Judge]
) -> dict[Judge, rubrics.Opinion] | None:
    """All or none, so that a score has one state. One that has just failed is asked first."""

    def renew() -> None:
        if not Run.objects.filter(pk=run.pk, job=run.job).update(due_at=lease()):
            raise runs.RunTakenOver

    opinions = {}
    for judge in sorted(sitting, key=lambda judge: -judge.failures):
        try:
            heard = hear(judge, it.evidence, run.key, run.arena, renew)
        except ModelRefused:  # One entry's words must not take a judge down for all.
            runs.give_up(run, f"The {judge} declined to mark it.")
            return None
        except ProviderFailure as failure:
            wait = panel.failed(judge, failure)
            why = f"The {judge}’s provider failed: {failure}."
            runs.falter(run, why, failure.wait(wait) if wait in panel.WAITS else AT_ONCE)
            return None
        except NoValidAnswer:
            runs.give_up(run, f"The {judge} gave no valid mark, after {MOST_REPAIRS} repairs.")
            return None
        panel.answered(judge)
        if judge.calibration and heard.reported_model != judge.calibration.reported_model:
            panel.pause(judge, "Its provider reports another model than the one calibrated.")
            runs.falter(run, f"The {judge} has been paused.", AT_ONCE)
            return None
        if it.dossier.names_the_entrant(heard.said):
            runs.breached(run)
            return None
        opinions[judge] = heard.opinion
    return opinions
