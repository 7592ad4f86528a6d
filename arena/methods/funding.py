"""Filling a budget down a ranking."""

from collections.abc import Collection, Mapping, Sequence
from typing import Literal

# What becomes of a request that the money left does not cover.
Misfit = Literal["skip", "stop", "part"]


def fill(requests: Sequence[tuple[int, int]], money: int, misfit: Misfit) -> dict[int, int]:
    """Awards by item, from (item, amount) in ranked order. They never add up to over `money`."""
    awards = {}
    for item, amount in requests:
        if amount > money and misfit == "stop":
            break
        if award := amount if amount <= money else money * (misfit == "part"):
            awards[item], money = award, money - award
    return awards


def line(
    requests: Sequence[tuple[int, int]],
    budget: int,
    misfit: Misfit,
    overrides: Mapping[int, int],
    declined: Sequence[int],
    topping_up: Collection[int] | None = None,
) -> dict[int, int]:
    """Overrides are met first. A declined award completes a partial one, then goes to reserves.

    No award ever shrinks. `topping_up` names the only declines that complete one, if not all do.
    """
    awards = fill(list(overrides.items()), budget, "part")
    gone = set(overrides)
    for item in (None, *declined):
        if item is not None:
            gone.add(item)
            awards.pop(item, None)
        tops_up = topping_up is None or item in topping_up
        waiting = ((n, amount) for n, amount in requests if tops_up or n not in awards)
        lacking = [(n, amount - awards.get(n, 0)) for n, amount in waiting if n not in gone]
        for n, more in fill(lacking, budget - sum(awards.values()), misfit).items():
            awards[n] = awards.get(n, 0) + more
    return awards
