"""Chooses few walks that between them are in every new situation."""

from collections import Counter
from dataclasses import dataclass, replace

from tests.journeys.route_classes import Shows
from tests.journeys.situations import Walk


@dataclass(frozen=True)
class Visit:
    """One viewer, at one moment of a play."""

    moment: int
    viewer: object
    situations: frozenset


def rank(situation):
    """The longest walks are chosen first, since the shorter ones can often be part of them."""
    if situation.walk is Walk.MAIN:
        return 2
    return 0 if Shows.ANSWERS in (situation.walk.value or ()) else 1


def plan(visits, new):
    """Some of the visits, each with the new situations that it is made for, in their order."""
    chosen, left = {}, set(new)
    chances = Counter(situation for visit in visits for situation in visit.situations & left)

    def worth(visit):
        """A situation counts for more where there are few other chances to walk it."""
        by_rank = [0, 0, 0]
        for situation in visit.situations & left:
            by_rank[rank(situation)] += 10**6 // chances[situation]
        return by_rank

    while left:
        best = max(visits, key=worth)
        chosen[best] = best.situations & left
        left -= best.situations
    return [replace(visit, situations=chosen[visit]) for visit in visits if visit in chosen]
