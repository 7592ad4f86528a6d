"""Filling a budget down a ranking."""

from collections.abc import Mapping, Sequence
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
) -> dict[int, int]:
    """Overrides are met first. A declined award goes to the reserves, and moves no other."""
    awards = fill(list(overrides.items()), budget, "part")
    gone = set(overrides)
    for item in (None, *declined):
        if item is not None:
            gone.add(item)
            awards.pop(item, None)
        reserves = [(n, amount) for n, amount in requests if n not in gone and n not in awards]
        awards |= fill(reserves, budget - sum(awards.values()), misfit)
    return awards
