"""What follows when something happens in an assessment. Each runs under that arena's lock."""

from arena.people.models import User
from arena.process import facts
from arena.process.models import Arena
from arena.process.reactions import Unseated, on
from benchmarks.quality import actions
from benchmarks.quality.models import Review
from benchmarks.quality.rules import DebateQuality


def _review(arena: Arena) -> Review | None:
    is_one = arena.procedure.rule_of(DebateQuality)
    return Review.objects.filter(arena=arena).first() if is_one else None


@on(facts.Decided)
def decided(arena: Arena, fact: facts.Decided, by: User | None) -> None:
    if review := _review(arena):
        actions.conclude(review)


@on(Unseated)
def unseated(arena: Arena, news: Unseated, by: User | None) -> None:
    if review := _review(arena):
        actions.replace_assessor(review, arena)


@on(facts.Recused)
def recused(arena: Arena, fact: facts.Recused, by: User | None) -> None:
    if (review := _review(arena)) and arena.contributions.filter(author=fact.person).exists():
        actions.unrate(review)
