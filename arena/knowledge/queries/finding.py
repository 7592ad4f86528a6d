"""Lists of hypotheses. In the usual order, only as many are read as are asked for."""

from collections.abc import Iterator
from heapq import merge
from itertools import islice
from typing import Any

from django.db.models import QuerySet

from arena.base import fulltext
from arena.browse.queries import listing
from arena.knowledge.access import open_to, written_for
from arena.knowledge.models import Follower
from arena.knowledge.queries.hypotheses import HypothesisView, standings
from arena.people.access import Viewer

ORDERS = {
    "recent": "Most recent",
    "probability": "Most likely",
    "composite": "Highest composite",
    "tier": "Most scrutinised",
}
FIRST_BATCH, LARGEST_BATCH = 32, 4096


def search(
    viewer: Viewer,
    q: str = "",
    tier: str = "",
    status: str = "",
    order: str = "",
    followed: bool = False,
    most: int | None = None,
) -> list[HypothesisView]:
    def matches(found: HypothesisView) -> bool:
        fits = tier in ("", found.tier.label) and status in ("", found.status)
        return fits and (not q.strip() or fulltext.matches("\n".join(found.wordings), q))

    def rank(found: HypothesisView) -> tuple[float, ...]:
        first = found.figure(order) if order in ("probability", "composite") else 0
        return found.tier if order == "tier" else first, *_recency(found)

    if most and not followed and order not in ORDERS.keys() - {"recent"}:
        return list(islice(filter(matches, _newest_first(viewer, q)), most))
    own = Follower.objects.filter(person=viewer.pk or 0).values_list("hypothesis", flat=True)
    if followed:
        among = standings(viewer, list(own))
    else:
        among = list(_newest_first(viewer, q)) if q.strip() else standings(viewer)
    return sorted(filter(matches, among), key=rank, reverse=True)[:most]


def _recency(found: HypothesisView) -> tuple[float, int]:
    return found.last_taken_up.timestamp(), found.id


def _newest_first(viewer: Viewer, q: str) -> Iterator[HypothesisView]:
    """Each that may have these words. They may be in different wordings, so one of them will do."""
    debates = open_to(viewer)
    written = written_for(viewer).exclude(written_at=None)
    if q.strip():
        if not (terms := fulltext.terms(q)):
            return
        longest = [max(terms, key=lambda term: len(term.phrase))]
        debates = listing.holding(debates, longest)
        written = written.filter(pk__in=fulltext.among(written, longest, "statement"))
    debates = debates.filter(inquiry__isnull=False).order_by("-proposed_at", "-pk")
    taken_up = merge(
        _in_batches(debates.values_list("proposed_at", "inquiry__hypothesis")),
        _in_batches(written.order_by("-written_at", "-pk").values_list("written_at", "pk")),
        reverse=True,
    )
    seen = set[int]()
    for size in _sizes():
        if not (batch := {pk for _, pk in islice(taken_up, size)}):
            return
        found = standings(viewer, batch - seen)
        seen.update(pk for one in found for pk in one.ids)
        yield from sorted(found, key=_recency, reverse=True)


def _in_batches(rows: QuerySet[Any, Any]) -> Iterator[Any]:
    start = 0
    for size in _sizes():
        yield from (batch := list(rows[start : start + 2 * size]))
        if len(batch) < 2 * size:
            return
        start += 2 * size


def _sizes() -> Iterator[int]:
    size = FIRST_BATCH
    while True:
        yield size
        size = min(4 * size, LARGEST_BATCH)
