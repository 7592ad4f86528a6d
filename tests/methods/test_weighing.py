from fractions import Fraction
from random import Random

import pytest

from arena.methods.weighing import Crossing, crossings, ranks, totals


def table(*rows):
    return {option: [Fraction(score) for score in row] for option, row in enumerate(rows, 1)}


def at_share(scores, weights, criterion, share):
    rest = sum(weights) - weights[criterion]
    moved = [(1 - share) * Fraction(weight, rest) for weight in weights]
    moved[criterion] = share
    return totals(scores, moved)


def test_a_worked_example():
    """By hand, at a share s of the first: A is 5s + 2.4(1 - s), and B is 3s + 4.4(1 - s)."""
    scores, weights = table([5, 2, 3], [3, 4, 5], [2, 3, 1]), [60, 24, 16]

    found = totals(scores, weights)

    assert found == {1: Fraction("3.96"), 2: Fraction("3.56"), 3: Fraction("2.08")}
    assert ranks(found) == {1: 1, 2: 2, 3: 3}
    assert crossings(scores, weights, 0) == [Crossing(Fraction(1, 2), False, gains=2, loses=1)]


def test_equal_totals_share_a_rank_and_any_move_parts_them():
    scores = table([5, 1], [1, 5], [2, 2])

    assert ranks(totals(scores, [1, 1])) == {1: 1, 2: 1, 3: 3}
    assert set(crossings(scores, [1, 1], 0)[:2]) == {
        Crossing(Fraction(1, 2), True, gains=1, loses=2),
        Crossing(Fraction(1, 2), False, gains=2, loses=1),
    }


def test_no_weight_unseats_an_option_that_is_nowhere_worse_or_a_lone_criterion():
    assert crossings(table([5, 3], [4, 3]), [1, 9], 0) == []
    assert crossings(table([5], [4]), [7], 0) == []


@pytest.mark.parametrize("seed", range(40))
def test_the_order_changes_at_the_crossings_and_nowhere_else(seed):
    random = Random(seed)
    weights = [random.randint(1, 100) for _ in range(random.randint(2, 6))]
    rows = ([Fraction(random.randint(3, 15), 3) for _ in weights] for _ in range(5))
    scores, criterion = table(*rows), random.randrange(len(weights))
    now, before = Fraction(weights[criterion], sum(weights)), totals(scores, weights)

    found = crossings(scores, weights, criterion)

    assert totals(scores, [7 * weight for weight in weights]) == before
    distances = [abs(one.share - now) for one in found]
    assert distances == sorted(distances)
    for one in found:
        tied = at_share(scores, weights, criterion, one.share)
        assert 0 < one.share < 1 and tied[one.gains] == tied[one.loses]
    for share in (Fraction(step, 50) for step in range(51)):
        after = at_share(scores, weights, criterion, share)
        pairs = ((a, b) for a in scores for b in scores if before[a] < before[b])
        passed = (c for c in found if (share > c.share if c.rising else share < c.share))
        assert {(a, b) for a, b in pairs if after[a] > after[b]} == {
            (c.gains, c.loses) for c in passed if before[c.gains] < before[c.loses]
        }
