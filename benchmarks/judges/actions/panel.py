"""Appointing judges, and what follows from their calibrations, failures and anomalies."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from django.db import transaction

from arena.agents.actions import ALIAS
from arena.agents.models import AgentVersion
from arena.agents.providers import ProviderFailure
from arena.base import clock
from arena.base.refusals import Invalid, NotFound
from arena.methods.averages import trimmed
from arena.people.models import User
from benchmarks.judges import cases, rubrics, scoring
from benchmarks.judges.access import operator
from benchmarks.judges.actions import alarms
from benchmarks.judges.models import Calibration, CaseSet, Incident, Judge
from benchmarks.judges.states import Health, Post

# A day before the last one lapses.
CALIBRATED_EVERY = timedelta(days=6)
PROBED_EVERY = timedelta(minutes=5)
# After each failure in a row. One more, and the judge is down.
WAITS = [timedelta(seconds=5), timedelta(seconds=30)]
Kind = Incident.Kind


def place(post: str, is_fallback: bool) -> str:
    return f"{post}_fallback" if is_fallback else post


PLACES = {place(post, spare): (post, spare) for post in Post for spare in (False, True)}


@transaction.atomic
def appoint(*, actor: User, agents: Mapping[str, int | None]) -> None:
    """By place, the account of an agent, or None for nobody. Each newcomer is calibrated first."""
    operator(actor)
    list(User.objects.filter(is_superuser=True).order_by("pk").select_for_update(no_key=True))
    for key, account in agents.items():
        if key not in PLACES:
            raise Invalid("agents", f"The places are {', '.join(PLACES)}.")
        post, is_fallback = PLACES[key]
        former = Judge.objects.filter(post=post, is_fallback=is_fallback, ended_at=None).first()
        if (former and former.agent.account_id) == account:
            continue
        offered = AgentVersion.objects.filter(account__is_active=True)
        agent = account and offered.filter(account=min(account, 2**62)).first()
        if not agent and (account is not None or not is_fallback):
            raise Invalid(key, "Choose one of the site’s agents, which has not been retired.")
        if agent and ALIAS.search(agent.model):
            pinned = "Copy it to a fixed name, and make an agent of that."
            raise Invalid(key, f"{agent.model} can change, so it cannot judge. {pinned}")
        if former:
            _dismiss(former, actor)
        if agent:
            Judge.objects.create(
                post=post, is_fallback=is_fallback, agent=agent, by=actor, due_at=clock.now()
            )
    alarms.wake_runs()


def recalibrate(*, actor: User, judge: int) -> None:
    operator(actor)
    if not Judge.objects.filter(pk=min(judge, 2**62), ended_at=None).update(due_at=clock.now()):
        raise NotFound


@transaction.atomic
def set_cases(*, actor: User, given: list[dict[str, Any]]) -> None:
    """Every judge is then calibrated on them."""
    operator(actor)
    CaseSet.objects.create(cases=[case.model_dump() for case in cases.checked(given)], by=actor)
    Judge.objects.filter(ended_at=None).update(due_at=clock.now())


@transaction.atomic
def calibrated(judge: Judge, key: str, pairs: list[list[str]], reported_model: str) -> None:
    """One that fails is not tried again by itself, since it might then pass by luck."""
    judge = _locked(judge)
    judge.calibration = taken = Calibration.objects.create(
        key=key,
        agent=judge.agent,
        post=judge.post,
        pairs=pairs,
        rubric=rubrics.version(Post(judge.post)),
        reported_model=reported_model,
    )
    failed = taken.health == Health.FAILED
    judge.paused, judge.failures, judge.problem, judge.down_since = failed, 0, "", None
    judge.due_at = None if failed or judge.ended_at else clock.now() + CALIBRATED_EVERY
    judge.save()
    if outage := _open(judge, Kind.OUTAGE):
        alarms.close(outage, "restore")
    said = (
        "It gave no valid mark." if taken.error is None else f"Its error is {trimmed(taken.error)}."
    )
    anomaly = _open(judge, Kind.ANOMALY)
    if failed and not judge.ended_at:
        summary = f"The {judge} failed its calibration."
        anomaly = anomaly or alarms.raise_incident(Kind.ANOMALY, summary, ["pause"], judge=judge)
        alarms.log(anomaly, "recalibrate", said=said)
        alarms.log(anomaly, "halt")
    elif anomaly:
        alarms.close(anomaly, "replace" if "halt" in anomaly.log else "recalibrate", said=said)
    alarms.wake_runs()


@transaction.atomic
def failed(judge: Judge, failure: ProviderFailure) -> timedelta:
    """Returns how long to wait before asking it again."""
    judge = _locked(judge)
    judge.failures += 1
    judge.problem = f"Its provider, {judge.agent.provider}, failed: {failure}."[:300]
    passing = failure.passing and judge.failures <= len(WAITS) and not judge.down_since
    if not (passing or judge.down_since or judge.ended_at):
        judge.down_since, judge.due_at = clock.now(), clock.now() + PROBED_EVERY
        summary = f"The {judge} is down. {judge.problem}"
        alarms.raise_incident(Kind.OUTAGE, summary, ["fall_back", "flag"], judge=judge)
    judge.save()
    return WAITS[judge.failures - 1] if passing else PROBED_EVERY


def answered(judge: Judge) -> None:
    Judge.objects.filter(pk=judge.pk, down_since=None, failures__gt=0).update(
        failures=0, problem=""
    )


@transaction.atomic
def pause(judge: Judge, why: str) -> None:
    judge = _locked(judge)
    if judge.paused or judge.ended_at:
        return
    last = judge.marks.last()
    judge.paused, judge.due_at, judge.watched_from = True, clock.now(), last.pk if last else 0
    judge.save()
    alarms.raise_incident(Kind.ANOMALY, f"The {judge} looks wrong. {why}", ["pause"], judge=judge)


def watch(judge: Judge) -> None:
    marks = judge.marks.filter(pk__gt=judge.watched_from).defer("reasons").reverse()
    scores = [mark.score for mark in marks[: 10 * scoring.WINDOW]][::-1]
    if odd := scoring.anomaly(scores, should_vary=judge.post != Post.INTEGRITY):
        pause(judge, odd)


def _dismiss(judge: Judge, actor: User) -> None:
    Judge.objects.filter(pk=judge.pk).update(ended_at=clock.now(), due_at=None)
    for incident in judge.incidents.filter(closed_at=None):
        step = "restore" if incident.kind == Kind.OUTAGE else "replace"
        alarms.close(incident, step, by=actor, said="It was taken off the panel.")


def _locked(judge: Judge) -> Judge:
    return Judge.objects.select_for_update(no_key=True).get(pk=judge.pk)


def _open(judge: Judge, kind: str) -> Incident | None:
    return judge.incidents.filter(kind=kind, closed_at=None).first()
