"""Which skill is benchmarked next, and on which tasks."""

from dataclasses import dataclass, replace
from datetime import timedelta
from random import SystemRandom

from django.db.models import F, Q

from arena.agents import provider_store
from arena.base import clock
from arena.base.refusals import Refusal
from arena.engine import Arena
from arena.people.access import kin
from benchmarks.skills.models import Benchmark, Exposure, GoldSet, Skill, Task
from benchmarks.skills.queries import families
from benchmarks.skills.reading.gold import fewest_adversarial

# Credit adds up, so none may earn it much more often than others.
AFTER_A_RESULT, AFTER_NONE = timedelta(days=14), timedelta(days=1)
IN_THE_LOT = 5


@dataclass(frozen=True)
class Target:
    skill: Skill
    gold: GoldSet
    tasks: list[Task]
    drawn_from: int = 1


def next_target(size: int) -> Target:
    """By lot, so that no juror can work it out from the leaderboard.

    The lot is among those that have gone longest unvalidated, and that would look to a jury like
    the very longest. The never benchmarked lead.
    """
    passed_over, due = [], list[Target]()
    in_order = Skill.objects.order_by(F("benchmarked_at").asc(nulls_first=True), "pk")
    known = families.rubrics()
    for skill in in_order.select_related("owner", "runner"):
        if due and (
            len(due) == IN_THE_LOT or _as_a_jury_sees(skill) != _as_a_jury_sees(due[0].skill)
        ):
            continue
        why = _why_not_now(skill) if skill.family in known else "of a family with no rubric"
        if not why and (target := _with_tasks(skill, size)):
            due.append(target)
        else:
            passed_over.append(why or f"without {size} approved tasks that are held out")
    if due:
        return replace(SystemRandom().choice(due), drawn_from=len(due))
    reasons = (f"{why}: {passed_over.count(why)}" for why in dict.fromkeys(passed_over))
    said = f"Skills {'; '.join(reasons)}." if passed_over else "None is registered."
    raise Refusal("no-target", f"No skill can be benchmarked now. {said}")


def _as_a_jury_sees(skill: Skill) -> tuple[str, bool, bool]:
    """Its rubric, its audience, and whether it has earlier answers to drift from."""
    return skill.family, skill.public, skill.benchmarked_at is None


def held_out(skill: Skill, gold: GoldSet) -> list[Task]:
    """Not a task that it or its owner has seen, nor any version of one whose answer they have."""
    seen = Exposure.objects.filter(Q(skill=skill) | kin("person", skill.owner))
    curated = Task.objects.filter(kin("gold__curator", skill.owner))
    return list(
        gold.tasks.filter(state=Task.State.LIVE)
        .exclude(fingerprint__in=seen.values("task__fingerprint"))
        .exclude(origin__in=seen.filter(with_answer=True).values("task__origin"))
        .exclude(origin__in=curated.values("origin"))
    )


def _why_not_now(skill: Skill) -> str:
    if skill.state == Skill.State.QUARANTINED:
        return "quarantined"
    hosted = skill.runner.provider
    if not ((skill.owner.is_active or skill.is_shipped) and skill.runner.is_active) or (
        hosted and not provider_store.named(hosted)
    ):
        return "without an agent that can run"
    now = clock.now()
    resting = Q(ended_at__gt=now - AFTER_NONE, settled_at=None) | Q(
        settled_at__gt=now - AFTER_A_RESULT, share__gt=0
    )
    under_way = Q(settled_at=None) & ~Q(arena__status__in=Arena.OVER)
    busy = Benchmark.objects.filter(resting | under_way, version__skill=skill).exists()
    return "under way, or benchmarked lately" if busy else ""


def _with_tasks(skill: Skill, size: int) -> Target | None:
    random, needed = SystemRandom(), fewest_adversarial(size)
    sets = GoldSet.objects.filter(family=skill.family, state=GoldSet.State.APPROVED)
    for gold in random.sample(list(sets), len(sets)):
        free = held_out(skill, gold)
        hard = [task for task in free if task.adversarial]
        if len(free) >= size and len(hard) >= needed:
            chosen = random.sample(hard, needed)
            chosen += random.sample([task for task in free if task not in chosen], size - needed)
            return Target(skill, gold, random.sample(chosen, size))
    return None
