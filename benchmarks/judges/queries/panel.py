"""The judges, and the state that they are in."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property

from django.db.models import Q

from arena.base import clock
from arena.engine import Arena
from benchmarks.judges import cases, rubrics
from benchmarks.judges.models import CaseSet, Incident, Judge
from benchmarks.judges.states import Health, Member, PanelCondition, Post, assess


@dataclass(frozen=True)
class JudgePanel:
    judges: Sequence[Judge]

    @cached_property
    def condition(self) -> PanelCondition:
        return assess([member(judge) for judge in self.judges])

    @property
    def seated(self) -> dict[Post, Judge]:
        by_id = {judge.pk: judge for judge in self.judges}
        return {post: by_id[one.id] for post, one in self.condition.seated.items()}

    @property
    def providers(self) -> set[str]:
        return {judge.agent.provider for judge in self.judges}


def panel() -> JudgePanel:
    serving = Judge.objects.filter(ended_at=None).select_related("agent__account", "calibration")
    order = list(Post).index
    return JudgePanel(
        sorted(serving, key=lambda judge: (order(Post(judge.post)), judge.is_fallback))
    )


def member(judge: Judge) -> Member:
    """A calibration holds only for the rubric that it was made with."""
    post, last = Post(judge.post), judge.calibration
    return Member(
        id=judge.pk,
        post=post,
        family=judge.agent.family,
        is_fallback=judge.is_fallback,
        is_down=judge.down_since is not None,
        is_paused=judge.paused or not judge.agent.account.is_active,
        health=last.health if last and last.rubric == rubrics.version(post) else Health.LAPSED,
    )


def calibration_cases(days_ago: int = 0) -> list[cases.CalibrationCase]:
    own = CaseSet.objects.order_by("pk").last()
    day = clock.now().date() - timedelta(days=days_ago)
    return cases.checked(own.cases) if own else cases.of_the_day(day)


def is_open(kind: Incident.Kind) -> bool:
    """For the whole site. A private challenge's convergence holds up only that challenge."""
    private = Q(kind=Incident.Kind.CONVERGENCE, arena__audience__in=Arena.PRIVATE)
    return Incident.objects.filter(kind=kind, closed_at=None).exclude(private).exists()
