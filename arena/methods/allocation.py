"""Sharing items out among reviewers."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from heapq import nlargest
from itertools import cycle, islice
from operator import itemgetter

# Above this many pairs, the best of all assignments would take minutes to find.
MOST_PAIRS = 50_000
AT_ONCE, BEST_EACH, OTHERS_EACH = 100, 3, 4


def in_batches(
    wanted: Mapping[int, int],
    reviewers: Sequence[int],
    fit: Callable[[int, int], float | None],
    declared: Mapping[int, Collection[int]],
    loads: Mapping[int, int],
) -> list[tuple[int, int]]:
    """As `balanced`, for a panel too large for that, in a time that grows with its items.

    For each review that it wants, an item is offered to a few who `declared` for it, best first,
    and to the next few in a rotation that begins with the least loaded. `fit` is None where a
    pair cannot be. Loads stay close to even.
    """
    carried, items, pairs = Counter(loads), [item for item in wanted if wanted[item] > 0], []
    for start in range(0, len(items), AT_ONCE):
        rotation = cycle(sorted(reviewers, key=carried.__getitem__))
        offered: dict[tuple[int, int], float] = {}
        for item in (batch := items[start : start + AT_ONCE]):
            keen = _allowed(declared.get(item, ()), item, fit)
            best = nlargest(BEST_EACH * wanted[item], keen, key=itemgetter(1))
            others = _allowed(islice(rotation, len(reviewers)), item, fit)
            offered |= dict([*best, *islice(others, OTHERS_EACH * wanted[item])])
        dealt = balanced({item: wanted[item] for item in batch}, offered, carried)
        carried.update(reviewer for reviewer, _ in dealt)
        pairs += dealt
    return pairs


def _allowed(
    reviewers: Iterable[int], item: int, fit: Callable[[int, int], float | None]
) -> Iterator[tuple[tuple[int, int], float]]:
    return (((one, item), found) for one in reviewers if (found := fit(one, item)) is not None)


def balanced(
    wanted: Mapping[int, int], fit: Mapping[tuple[int, int], float], loads: Mapping[int, int]
) -> list[tuple[int, int]]:
    """Pairs of reviewer and item, from those in `fit`, where 1 is the best fit and 0 the worst.

    Each item gets as many reviewers as it wants, or all that it can have. Loads, counting those
    that reviewers already carry, are as even as they can be. Within that, the fit is the best.
    It is a flow of least cost, so the corner that the simplex method finds is whole numbers.
    """
    pairs = sorted(pair for pair in fit if wanted.get(pair[1], 0) > 0)
    if not pairs:
        return []
    from scipy.optimize import linprog  # Slow to import, and seldom needed.
    from scipy.sparse import coo_array

    room, offers = Counter(r for r, _ in pairs), Counter(item for _, item in pairs)
    item_rows = {item: n for n, item in enumerate(offers)}
    reviewer_rows = {reviewer: n for n, reviewer in enumerate(room, len(offers))}
    cells = [(item_rows[item], n, 1) for n, (_, item) in enumerate(pairs)]
    cells += [(reviewer_rows[reviewer], n, 1) for n, (reviewer, _) in enumerate(pairs)]
    costs = [1 - fit[pair] for pair in pairs]
    # One more item for a reviewer costs more than any rearrangement could gain in fit.
    step = 2 * (len(room) + 1)
    for reviewer, most in room.items():
        for extra in range(most):
            cells.append((reviewer_rows[reviewer], len(costs), -1))
            costs.append(step * (loads.get(reviewer, 0) + extra))
    rows, columns, signs = zip(*cells, strict=True)
    totals = [*(min(wanted[item], most) for item, most in offers.items()), *[0] * len(room)]
    matrix = coo_array((signs, (rows, columns)))
    solved = linprog(costs, A_eq=matrix, b_eq=totals, bounds=(0, 1), method="highs-ds")
    return [pair for pair, taken in zip(pairs, solved.x, strict=False) if taken > 0.5]
