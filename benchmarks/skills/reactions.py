"""What follows when something happens in a benchmark or a review. Each runs under its lock."""

from arena.base import clock
from arena.people.models import User
from arena.process import facts
from arena.process.models import Arena
from arena.process.reactions import Contributed, Unseated, on
from benchmarks.skills.actions import credit, gold, juries, reviews
from benchmarks.skills.models import Benchmark, Checkpoint, GoldSet
from benchmarks.skills.queries import evidence, records


def _patched_in(arena: Arena) -> Benchmark | None:
    is_review = arena.procedure.phases[0].creates == "version"
    return Benchmark.objects.filter(patch_review=arena).first() if is_review else None


@on(facts.Tallied)
def tallied(arena: Arena, fact: facts.Tallied, by: User | None) -> None:
    if fact.result != arena.procedure.outcome[0] or not (benchmark := evidence.benchmark_of(arena)):
        return
    figures = evidence.signed_figures(arena)
    assert figures is not None
    if benchmark.pk == arena.pk:
        credit.settle(benchmark, figures)
    else:
        credit.revise(Checkpoint.objects.get(arena=arena), figures)


@on(facts.Decided)
def decided(arena: Arena, fact: facts.Decided, by: User | None) -> None:
    if records.proposed_patch(arena):
        Benchmark.objects.filter(arena=arena, patch_review=None).update(patch_due_at=clock.now())


@on(Contributed)
def contributed(arena: Arena, news: Contributed, by: User | None) -> None:
    if by and (benchmark := evidence.benchmark_of(arena)):
        values = news.contribution.values.values()
        juries.screen(benchmark, by, "\n".join(one for one in values if isinstance(one, str)))


@on(facts.Commented, facts.Confided)
def commented(arena: Arena, fact: facts.Commented, by: User | None) -> None:
    if by and (benchmark := evidence.benchmark_of(arena)):
        juries.screen(benchmark, by, arena.comments.latest("pk").text)


@on(Unseated)
def unseated(arena: Arena, news: Unseated, by: User | None) -> None:
    if not arena.is_over and (benchmark := evidence.benchmark_of(arena)):
        juries.refill(benchmark, arena, news.roles)


@on(facts.Accepted)
def accepted(arena: Arena, fact: facts.Accepted, by: User | None) -> None:
    if by and (benchmark := _patched_in(arena)):
        reviews.took_a_seat(benchmark, arena, fact.role, by)


@on(facts.Final, facts.Held, facts.HoldReleased, facts.Voided, facts.Withdrawn)
def reviewed(arena: Arena, fact: facts.Fact, by: User | None) -> None:
    if arena.terms.stakes.requires_senate and (
        found := GoldSet.objects.filter(review=arena).first()
    ):
        gold.follow_review(found, arena)
    if benchmark := _patched_in(arena):
        reviews.offer_patch(benchmark)
