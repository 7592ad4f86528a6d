"""What the Senate can do about skills: set their rules, and invalidate benchmarks on appeal."""

from datetime import UTC, date, datetime, time
from typing import Annotated

from django.db.models import Q
from pydantic import Field

from arena.agents.models import PER_DOLLAR
from arena.base.refusals import Invalid, Refusal
from arena.base.text import count, listing
from arena.engine import AUDIENCE, Access, Seat
from arena.people.access import member
from arena.people.models import User
from benchmarks.skills import access as policy
from benchmarks.skills.actions import credit
from benchmarks.skills.actions.dispatch import MOST_TASKS
from benchmarks.skills.models import Benchmark, BenchmarkAllowance, CreditPolicy
from benchmarks.skills.queries.skills import STANDING
from benchmarks.skills.reading.gold import FEWEST
from governance.actions import appeals
from governance.actions.journal import Mandate, minute
from governance.effects import PROPOSAL_KINDS
from governance.effects.base import Choices, Namer
from governance.effects.rules import RuleChange
from governance.matters import APPEAL_KINDS, Matter
from governance.models import Appeal

ENFORCEMENTS = dict(CreditPolicy.Enforcement.choices)
MOST_NAMED = 50


@PROPOSAL_KINDS.add
class SetSkillRules(RuleChange):
    key, label = "skills", "Enforce skill credit, or change its decay"

    enforcement: Annotated[str, Choices(lambda: ENFORCEMENTS)] = Field(title="Enforcement")
    decay: int = Field(
        default=15,
        ge=10,
        le=20,
        title="Decay in each cycle, in percent",
        description="From 10 to 20.",
    )

    def check(self) -> None:
        if self.enforcement not in ENFORCEMENTS:
            raise Invalid("enforcement", f"Choose {listing(ENFORCEMENTS, 'or')}.")

    def describe(self, name: Namer) -> str:
        return (
            f"For skills: {ENFORCEMENTS[self.enforcement].lower()}. It decays by {self.decay}% in "
            "each cycle without revalidation."
        )

    def apply(self, mandate: Mandate) -> None:
        credit.set_policy(self.enforcement, self.decay)
        minute(self.describe(str), mandate)


@PROPOSAL_KINDS.add
class SetBenchmarkAllowance(RuleChange):
    key, label = "benchmarking", "Set a budget within which Crux benchmarks skills by itself"

    benchmarks: int = Field(ge=0, le=30, title="Benchmarks in 30 days", description="0 stops them.")
    dollars: int = Field(ge=0, le=100_000, title="Dollars for them all")
    tasks: int = Field(default=20, ge=FEWEST, le=MOST_TASKS, title="Tasks in each")

    def describe(self, name: Namer) -> str:
        if not self.benchmarks:
            return "Crux starts no benchmark of a skill by itself."
        return (
            f"In each 30 days, Crux starts up to {count(self.benchmarks, 'benchmark')} of "
            f"{self.tasks} tasks by itself, and spends at most ${self.dollars:,} on them."
        )

    def apply(self, mandate: Mandate) -> None:
        money = self.dollars * PER_DOLLAR
        BenchmarkAllowance.objects.create(benchmarks=self.benchmarks, tasks=self.tasks, money=money)
        minute(self.describe(str), mandate)


@APPEAL_KINDS.add
class BenchmarkPeriod(Matter):
    key = "benchmarks"

    first: date
    last: date
    # Those that stood when the appeal was filed.
    benchmarks: tuple[int, ...]

    @property
    def title(self) -> str:
        return (
            f"{count(len(self.benchmarks), 'skill benchmark')}, settled from {self.first} to "
            f"{self.last}"
        )

    @property
    def explanation(self) -> str:
        links = [f"[{pk}]({Benchmark(pk=pk).get_absolute_url()})" for pk in self.benchmarks]
        more = [f"{len(links) - MOST_NAMED} more"] * (len(links) > MOST_NAMED)
        return (
            f"The benchmarks: {listing([*links[:MOST_NAMED], *more])}.\n\nTo void or remand them "
            "reverses their credit, and their skills can be benchmarked afresh. To modify them "
            "reverses part of it."
        )

    @property
    def concerns(self) -> set[int]:
        found = Benchmark.objects.filter(pk__in=self.benchmarks)
        juries = Q(arena__in=self.benchmarks) | Q(arena__checkpoint__benchmark__in=self.benchmarks)
        sat = Seat.objects.filter(juries).exclude(role=AUDIENCE)
        pairs = found.values_list("version__skill__owner", "gold__curator")
        return {*(pk for pair in pairs for pk in pair if pk), *sat.values_list("holder", flat=True)}

    def revise(self, share: int, note: str) -> None:
        credit.reverse(self.benchmarks, share, note)


def appeal_window(
    *, actor: User, first: date, last: date, filing: appeals.Filing, skill: int | None = None
) -> Appeal:
    """Days are those of UTC. An owner's appeal covers just their own skills."""
    span = (datetime.combine(first, time.min, UTC), datetime.combine(last, time.max, UTC))
    within = Benchmark.objects.filter(STANDING, settled_at__range=span)
    found = list(
        (
            within.filter(version__skill__pk=min(max(skill, 0), 2**62)) if skill else within
        ).select_related("version__skill__owner")
    )
    if not found:
        raise Invalid("last", "No standing benchmark was settled from the first day to the last.")
    allowed = [one for one in found if policy.why_not_appeal(member(actor), one) is None]
    Access.require(None if allowed else policy.why_not_appeal(actor, found[0]))
    heard = actor.appeals.filter(kind=BenchmarkPeriod.key, state=Appeal.State.DECIDED)
    appealed = {pk for one in heard for pk in one.values["benchmarks"]}
    if not (allowed := [one for one in allowed if one.pk not in appealed]):
        raise Refusal(
            "one-level", "You have already appealed against these, and there is one level."
        )
    window = BenchmarkPeriod(first=first, last=last, benchmarks=tuple(one.pk for one in allowed))
    return appeals.appeal_matter(actor=actor, matter=window, about=allowed[-1].arena, filing=filing)
