"""Swiss pairing: each meets the nearest in the standings whom they have not met."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

Pair = tuple[int, int]


@dataclass(frozen=True)
class Round:
    pairs: list[Pair]
    bye: int | None


def usual_rounds(entrants: int) -> int:
    """⌈log₂ n⌉."""
    return (entrants - 1).bit_length()


def pair(standings: Sequence[int], met: Collection[Pair], byes: Collection[int]) -> Round | None:
    """The bye goes to the lowest who has had none. None if a rematch cannot be avoided."""
    played = {frozenset(pair) for pair in met}
    dead_ends: set[tuple[int, ...]] = set()

    def match(waiting: tuple[int, ...]) -> list[Pair] | None:
        if not waiting:
            return []
        if waiting in dead_ends:
            return None
        first, *others = waiting
        for second in (other for other in others if frozenset((first, other)) not in played):
            rest = match(tuple(other for other in others if other != second))
            if rest is not None:
                return [(first, second), *rest]
        dead_ends.add(waiting)
        return None

    rested = [one for one in reversed(standings) if one not in byes]
    for bye in rested if len(standings) % 2 else [None]:
        if (pairs := match(tuple(one for one in standings if one != bye))) is not None:
            return Round(pairs, bye)
    return None
