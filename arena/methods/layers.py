"""Lays a directed graph out in rows, so that its arrows point down and seldom cross."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from operator import add
from statistics import fmean

PASSES, SETTLING = 4, 15
Node = Hashable
Edge = tuple[Node, Node]


@dataclass(frozen=True)
class Bend:
    """Where an edge passes through a row. Every edge has one at least, which can hold its label."""

    edge: int
    row: int


@dataclass(frozen=True)
class Layout:
    rows: list[list[Node]]
    # For each edge: its start, its bends and its end.
    routes: list[list[Node]]


def components(edges: Sequence[Edge]) -> list[list[int]]:
    """The edges of each connected part, by position, with the largest part first."""
    leader: dict[Node, Node] = {}

    def find(node: Node) -> Node:
        while leader.setdefault(node, node) != node:
            node = leader[node]
        return node

    for start, end in edges:
        leader[find(start)] = find(end)
    parts = defaultdict(list)
    for position, (start, _) in enumerate(edges):
        parts[find(start)].append(position)
    return sorted(parts.values(), key=len, reverse=True)


def layered(edges: Sequence[Edge]) -> Layout:
    """Nodes are in the even rows. An edge that closes a loop points up. None may be a self-loop."""
    order = _ordered(edges)
    place = {node: position for position, node in enumerate(order)}
    downward = [(a, b) if place[a] < place[b] else (b, a) for a, b in edges]
    row = dict.fromkeys(order, 0)
    for above, below in sorted(downward, key=lambda edge: place[edge[0]]):
        row[below] = max(row[below], row[above] + 2)
    for node in set(order) - {below for _, below in downward}:
        row[node] = min(row[below] for above, below in downward if above == node) - 2
    rows: list[list[Node]] = [[] for _ in range(max(row.values(), default=-1) + 1)]
    for node in order:
        rows[row[node]].append(node)
    paths: list[list[Node]] = []
    for number, (above, below) in enumerate(downward):
        bends = [Bend(number, between) for between in range(row[above] + 1, row[below])]
        for bend in bends:
            rows[bend.row].append(bend)
        paths.append([above, *bends, below])
    _untangle(rows, [link for path in paths for link in pairwise(path)])
    return Layout(
        rows, [p if p[0] == edge[0] else p[::-1] for p, edge in zip(paths, edges, strict=True)]
    )


def centres(layout: Layout, widths: Mapping[Node, int]) -> dict[Node, int]:
    """Each node as near to its neighbours as its row allows. The leftmost side is at 0."""
    neighbours = defaultdict[Node, list[Node]](list)
    for one, other in (link for route in layout.routes for link in pairwise(route)):
        # Bends pull harder on each other, which keeps a long edge straight.
        pull = 4 if isinstance(one, Bend) and isinstance(other, Bend) else 1
        neighbours[one] += [other] * pull
        neighbours[other] += [one] * pull
    at = dict.fromkeys(widths, 0.0)
    for row in [*layout.rows, *layout.rows[::-1]] * SETTLING:
        ends = accumulate(widths[node] for node in row)
        packed = [end - widths[node] / 2 for node, end in zip(row, ends, strict=True)]
        wanted = [fmean(at[other] for other in neighbours[node]) for node in row]
        shifts = _rising([want - place for want, place in zip(wanted, packed, strict=True)])
        at.update(zip(row, map(add, packed, shifts), strict=True))
    left = min((at[node] - widths[node] / 2 for node in at), default=0)
    return {node: round(place - left) for node, place in at.items()}


def _rising(values: list[float]) -> list[float]:
    """The nearest sequence that never falls, by pooling neighbours that are out of order."""
    pools: list[list[float]] = []
    for value in values:
        pools.append([value])
        while len(pools) > 1 and fmean(pools[-2]) > fmean(pools[-1]):
            pools[-2:] = [pools[-2] + pools[-1]]
    return [fmean(pool) for pool in pools for _ in pool]


def _ordered(edges: Sequence[Edge]) -> list[Node]:
    """Causes before effects. In a loop, whichever has fewest causes left goes first."""
    waiting: dict[Node, set[Node]] = {node: set() for edge in edges for node in edge}
    for start, end in edges:
        waiting[end].add(start)
    order = []
    while waiting:
        order.append(node := min(waiting, key=lambda node: len(waiting[node])))
        del waiting[node]
        for causes in waiting.values():
            causes.discard(node)
    return order


def _untangle(rows: list[list[Node]], links: list[Edge]) -> None:
    """Each node moves to the mean place of its neighbours, down the rows and then up."""
    above, below = defaultdict(list), defaultdict(list)
    for upper, lower in links:
        above[lower].append(upper)
        below[upper].append(lower)
    for sweep, neighbours in [(rows, above), (rows[::-1], below)] * PASSES:
        for fixed, free in pairwise(sweep):
            at = {node: (n + 0.5) / len(row) for row in (fixed, free) for n, node in enumerate(row)}
            pull = {node: fmean(at[other] for other in neighbours[node] or [node]) for node in free}
            free.sort(key=pull.__getitem__)
