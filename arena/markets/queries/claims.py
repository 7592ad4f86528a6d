"""Whether a market is on the very claim of a hypothesis, and what each then learns of the other.

It is if it is linked to the hypothesis and its claim is in the hypothesis's own words. A market
on one trial's result, say, may be linked too, but its price is the chance of something else.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from django.db.models import QuerySet

from arena.engine import Arena, subjects
from arena.evidence.claims import term
from arena.knowledge.access import open_to
from arena.knowledge.models import ArenaSubject, Inquiry
from arena.knowledge.news import QuestionChange
from arena.knowledge.queries.hypotheses import HypothesisView, standings
from arena.knowledge.queries.readers import readers_of
from arena.markets.models import Market
from arena.markets.orders import SIDES, percent
from arena.people.access import Viewer


@dataclass(frozen=True)
class MarketLink:
    hypothesis: HypothesisView
    is_very_claim: bool


def linked_ids(arena: Arena) -> list[int]:
    """By its terms or since, unless it has been unlinked."""
    refs = ArenaSubject.objects.filter(arena=arena).values_list("ref", flat=True)
    return subjects.ids_of("hypothesis", refs)


def is_very_claim(arena: Arena, found: HypothesisView) -> bool:
    return term(arena.question) in map(term, found.wordings)


def link_of(viewer: Viewer, arena: Arena) -> MarketLink | None:
    linked = standings(viewer, linked_ids(arena))
    links = [MarketLink(found, is_very_claim(arena, found)) for found in linked]
    return max(links, key=lambda link: link.is_very_claim, default=None)


def claim_of(viewer: Viewer, arena: Arena) -> HypothesisView | None:
    link = link_of(viewer, arena)
    return link.hypothesis if link and link.is_very_claim else None


def is_known_to_be_on(arena: Arena, hypothesis: int, viewer: Viewer) -> bool:
    found = claim_of(viewer, arena) if open_to(viewer).filter(pk=arena.pk).exists() else None
    return found is not None and hypothesis in found.ids


def syntheses_of(found: HypothesisView | None) -> list[Inquiry]:
    """Oldest first."""
    return [one for one in found.findings if one.probability] if found else []


def shared_syntheses(arena: Arena) -> list[Inquiry]:
    """Those on its very claim that all of its audience can read."""
    first, *others = (syntheses_of(claim_of(who, arena)) for who in readers_of(arena.terms))
    return [one for one in first if all(one in theirs for theirs in others)]


def linked_to(hypotheses: Collection[int]) -> QuerySet[Market]:
    """Those that have opened, newest first. Not all are open to any viewer."""
    refs = ArenaSubject.objects.filter(ref__in=[f"hypothesis:{pk}" for pk in hypotheses])
    linked = Market.objects.filter(pk__in=refs.values("arena"))
    return linked.exclude(opened_at=None).select_related("arena").order_by("-pk")


def markets_on(viewer: Viewer, found: HypothesisView) -> list[Market]:
    visible = linked_to(found.ids).filter(arena__in=open_to(viewer))
    return [market for market in visible if is_very_claim(market.arena, found)]


def settlements(viewer: Viewer, found: HypothesisView) -> Iterator[QuestionChange]:
    for market in markets_on(viewer, found):
        if market.settled_at and market.answer in SIDES:
            last = market.trades.last()
            yield QuestionChange(
                market.settled_at,
                f"A market on this claim settled as {market.answer}",
                market.arena.get_absolute_url(),
                f"Its last price was {percent(last.price)}%." if last else "Nobody had traded.",
            )
