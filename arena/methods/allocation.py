"""Sharing items out among reviewers."""

from collections import Counter
from collections.abc import Mapping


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
