"""The ledger of skill credit, and what follows from it once the Senate enforces it.

Each benchmark has an account, so that it can be revised, decay and be reversed by itself. The
caller of a function with no actor has asked its own policy.
"""

from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from fractions import Fraction
from itertools import count, islice, pairwise

from django.db import transaction

from arena.base import clock
from arena.base.text import reason_given
from arena.engine import Access, convening, ruling_on
from arena.ledger import books
from arena.ledger.amounts import PER_TOKEN, written
from arena.ledger.models import Transfer
from arena.notices.actions import notify
from arena.notices.models import Notice
from arena.people.models import User
from benchmarks.skills import access as policy
from benchmarks.skills.actions import skills as registry
from benchmarks.skills.models import CYCLE, Benchmark, Checkpoint, CreditPolicy, Skill
from benchmarks.skills.queries import skills
from benchmarks.skills.queries.evidence import SPANS
from benchmarks.skills.rules import CreditFigures
from governance.access import administrators
from governance.actions.journal import lock_journal

# In thousandths. A pass on every line, with nothing else, earns five times as much.
NEAR_ZERO = 100
Kind, State = Transfer.Kind, Skill.State


def settle(benchmark: Benchmark, figures: CreditFigures) -> None:
    skill = _caught_up(benchmark.version.skill_id)
    benchmark.refresh_from_db()
    if benchmark.settled_at or figures.credit is None or figures.score is None:
        return
    benchmark.settled_at, benchmark.credit = clock.now(), round(figures.credit * PER_TOKEN)
    benchmark.passed = Fraction(figures.score) > 0
    said = f"Benchmark {benchmark.pk}, of version {benchmark.version.number}, was settled"
    _post(benchmark, "settled", Kind.AWARD, said)
    # No multiplier could change any other score.
    for day in SPANS if benchmark.passed else ():
        benchmark.checkpoints.create(day=day, due_at=clock.now() + timedelta(days=day))
    skill.reviewed = False
    _restate(skill)
    notify(
        [skill.owner],
        None,
        Notice.Kind.OUTCOME,
        "Your skill has been benchmarked",
        path=benchmark.get_absolute_url(),
    )


def revise(checkpoint: Checkpoint, figures: CreditFigures) -> None:
    skill = _caught_up(checkpoint.benchmark.version.skill_id)
    benchmark = Benchmark.objects.get(pk=checkpoint.benchmark_id)
    if benchmark.stands and figures.credit is not None:
        benchmark.credit = round(figures.credit * PER_TOKEN)
        said = f"Reuse was revisited {checkpoint.day} days after benchmark {benchmark.pk}"
        _post(benchmark, f"revised:{checkpoint.arena_id}", Kind.REVISION, said)
        _restate(skill)


@transaction.atomic
def decay(skill: int) -> None:
    _restate(_caught_up(skill))


def reverse(benchmarks: Iterable[int], share: int, note: str) -> None:
    """Let this percentage of each stand. Earlier ones decay as if a void one had never been."""
    for checkpoint in Checkpoint.objects.filter(benchmark__in=benchmarks) if not share else []:
        if checkpoint.arena:
            with ruling_on(checkpoint.arena, catch_up=False) as arena:
                convening.adjourn(arena, "Its benchmark was invalidated.", by=None)
        Checkpoint.objects.filter(pk=checkpoint.pk).update(due_at=None)
    for benchmark in Benchmark.objects.filter(pk__in=benchmarks).order_by("version__skill", "pk"):
        _caught_up(benchmark.version.skill_id)
        benchmark.refresh_from_db()
        if share < benchmark.share:
            benchmark.share = share
            what = f"cut to {share}%" if share else "invalidated"
            _post(
                benchmark,
                f"reversed:{share}",
                Kind.REVERSAL,
                f"Benchmark {benchmark.pk} was {what}",
                note,
            )
            decay(benchmark.version.skill_id)


def set_policy(enforcement: str, percent: int) -> None:
    CreditPolicy.objects.create(enforcement=enforcement, decay=percent)
    for skill in Skill.objects.exclude(credit=None).order_by("pk").values_list("pk", flat=True):
        decay(skill)


@transaction.atomic
def end_quarantine(*, actor: User, skill: int, reason: str) -> None:
    """It is then read-only, and can be benchmarked again."""
    found = registry.locked(actor, skill)
    Access.require(policy.why_not_review(actor, found))
    reason = reason_given(reason, missing="Say what your review found.")
    found.changes.create(text=f"Its quarantine was reviewed: {reason}")
    found.reviewed = True
    _restate(found)


def _caught_up(skill: int) -> Skill:
    """Lock it, and post whatever decay is due."""
    lock_journal()  # An appeal posts for several skills, and all post against one account.
    found = Skill.objects.select_for_update(no_key=True).get(pk=skill)
    standing = list(skills.standing_benchmarks(found))
    for benchmark in standing:
        for due_at in islice(_cycles(benchmark, standing), benchmark.decays, None):
            if due_at > clock.now():
                break
            percent = skills.credit_policy(due_at).decay
            benchmark.decays += 1
            benchmark.retained = str(Fraction(benchmark.retained) * (100 - percent) / 100)
            said = f"The credit of benchmark {benchmark.pk} decayed by {percent}%"
            _post(benchmark, f"decayed:{benchmark.decays}", Kind.DECAY, said)
    return found


def _cycles(benchmark: Benchmark, standing: list[Benchmark]) -> Iterator[datetime]:
    """The end of each whole cycle since it that has no later pass in it. It never runs out."""
    later = (one for one in standing[standing.index(benchmark) + 1 :] if one.passed)
    starts = [one.settled_at for one in (benchmark, *later) if one.settled_at]
    for since, until in pairwise(starts):
        yield from (since + CYCLE * (n + 1) for n in range((until - since) // CYCLE))
    yield from (starts[-1] + CYCLE * n for n in count(1))


def _post(benchmark: Benchmark, key: str, kind: Transfer.Kind, said: str, note: str = "") -> None:
    """Bring its account to what it should now hold."""
    benchmark.save(update_fields=["settled_at", "passed", "credit", "decays", "retained", "share"])
    amount = benchmark.balance - books.balance(benchmark.account)
    books.adjust(
        f"credit:{benchmark.pk}:{key}", kind, benchmark.account, amount, f"{said}. {note}".strip()
    )
    if amount or kind != Kind.DECAY:
        text = f"{said}: {'+' * (amount > 0)}{written(amount)}. {note}".strip()
        benchmark.version.skill.changes.create(text=text, address=benchmark.get_absolute_url())


def _restate(skill: Skill) -> None:
    standing = list(skills.standing_benchmarks(skill))
    in_force = skills.credit_policy()
    was = skill.state
    skill.credit = sum(one.balance for one in standing) if standing else None
    skill.benchmarked_at = standing[-1].settled_at if standing else None
    coming = (next(islice(_cycles(one, standing), one.decays, None)) for one in standing)
    skill.decays_at = min(coming, default=None)
    if not in_force.is_enforced or skill.credit is None or skill.credit > NEAR_ZERO:
        skill.state, skill.reviewed = State.ACTIVE, False
    elif in_force.enforcement == CreditPolicy.Enforcement.QUARANTINE and not skill.reviewed:
        skill.state = State.QUARANTINED
    else:
        skill.state = State.READ_ONLY
    skill.save(update_fields=["credit", "benchmarked_at", "decays_at", "state", "reviewed"])
    if skill.state != was:
        now = skill.get_state_display().lower()
        skill.changes.create(text=f"It is now {now}.")
        told = [skill.owner, *(administrators() if skill.state == State.QUARANTINED else [])]
        notify(
            told,
            None,
            Notice.Kind.OFFICE,
            f"The skill {skill.name} is now {now}",
            path=skill.get_absolute_url(),
        )
