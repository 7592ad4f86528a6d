from itertools import pairwise
from random import Random

import pytest

from arena.methods.layers import centres, components, layered


@pytest.mark.parametrize("seed", range(25))
def test_every_edge_is_routed_row_by_row_and_nothing_overlaps(seed):
    random = Random(seed)
    edges = [tuple(random.sample("abcdefgh", 2)) for _ in range(random.randint(1, 14))]

    layout = layered(edges)
    widths = {node: random.randint(10, 100) for row in layout.rows for node in row}
    across = centres(layout, widths)

    row = {node: number for number, nodes in enumerate(layout.rows) for node in nodes}
    assert [(route[0], route[-1]) for route in layout.routes] == edges
    assert all(abs(row[a] - row[b]) == 1 for route in layout.routes for a, b in pairwise(route))
    for left, right in (pair for nodes in layout.rows for pair in pairwise(nodes)):
        assert across[right] - across[left] >= (widths[left] + widths[right]) / 2 - 1


def test_without_a_loop_every_edge_points_down_and_separate_parts_are_found():
    edges = [("c", "d"), ("x", "y"), ("a", "b"), ("b", "c"), ("a", "d")]

    row = {node: number for number, nodes in enumerate(layered(edges).rows) for node in nodes}

    assert all(row[cause] < row[effect] for cause, effect in edges)
    assert components(edges) == [[0, 2, 3, 4], [1]]
