"""Drawing lots in a way that anyone can repeat from the seed."""

import hashlib
from collections import Counter
from collections.abc import Mapping
from fractions import Fraction


def commitment(seed: str) -> str:
    return hashlib.sha256(seed.encode()).hexdigest()


def ticket(seed: str, entrant: int | str) -> str:
    """The SHA-256 of "seed:entrant". The lowest ticket is drawn first."""
    return hashlib.sha256(f"{seed}:{entrant}".encode()).hexdigest()


def stratified(seed: str, pool: Mapping[int, str], *, equal: bool) -> list[int]:
    """The whole pool, in the order that it is drawn. Any first so many are a stratified sample.

    Each place goes to the stratum that is furthest below its due, by Sainte-Laguë's divisors,
    and within it to the lowest ticket. Between strata that are level, tickets decide too.
    """
    sizes, drawn, order = Counter(pool.values()), Counter[str](), []
    for entrant in sorted(pool, key=lambda entrant: ticket(seed, entrant)):
        stratum = pool[entrant]
        due = Fraction(2 * drawn[stratum] + 1, 1 if equal else sizes[stratum])
        drawn[stratum] += 1
        order.append((due, ticket(seed, entrant), entrant))
    return [entrant for _, _, entrant in sorted(order)]
