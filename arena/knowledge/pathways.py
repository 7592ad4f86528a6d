"""The geometry of the pathway diagram."""

import textwrap
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from arena.evidence.claims import term
from arena.knowledge.queries.graph import ClaimedEdge
from arena.knowledge.queries.strength import EdgeStrength
from arena.methods.layers import Bend, Node, centres, components, layered

BOX, LABEL, BEND, GAP = 160, 132, 8, 14
LINE, CHARACTERS, MOST_LINES, ROW_GAP = 17, 21, 4, 26
LABEL_LINE, LABEL_CHARACTERS = 14, 17
MOST_EDGES = 60
Point = tuple[int, int]


@dataclass(frozen=True)
class GraphBox:
    x: int
    y: int
    height: int
    name: str
    # Each with the x of its middle, and its baseline.
    lines: list[tuple[str, int, int]]
    width: int = BOX


@dataclass(frozen=True)
class Arrow:
    claim: ClaimedEdge
    # Of all the arguments that share it.
    strength: EdgeStrength
    path: str
    label: GraphBox


@dataclass(frozen=True)
class Pathway:
    width: int
    height: int
    boxes: list[GraphBox]
    arrows: list[Arrow]


def pathways(claims: Sequence[ClaimedEdge]) -> list[Pathway]:
    """One for each connected part. Arguments for the same claim share an arrow, to the last."""
    same = defaultdict(list)
    for claim in claims:
        same[term(claim.cause_node), claim.relation, claim.hedged, term(claim.effect_node)].append(
            claim
        )
    groups = list(same.values())[-MOST_EDGES:]
    return [_pathway([groups[n] for n in part]) for part in components(_ends(groups))]


def _ends(groups: list[list[ClaimedEdge]]) -> list[tuple[Node, Node]]:
    return [(term(group[0].cause_node), term(group[0].effect_node)) for group in groups]


def _pathway(groups: list[list[ClaimedEdge]]) -> Pathway:
    layout = layered(_ends(groups))
    names: dict[Node, str] = {
        term(name): name
        for group in reversed(groups)
        for name in (group[0].cause_node, group[0].effect_node)
    }
    lines = {
        node: textwrap.wrap(name, CHARACTERS, max_lines=MOST_LINES, placeholder="…")
        for node, name in names.items()
    }
    # A label goes in a row that has no boxes: the first that its edge passes through.
    labels = [min(route[1:-1], key=lambda bend: getattr(bend, "row", 0)) for route in layout.routes]

    # Of the arguments for one claim: one that is contested, or else the best founded.
    shown = [
        min(group[::-1], key=lambda c: (not c.contested, -c.strength.level)) for group in groups
    ]
    strengths = [EdgeStrength.together(claim.strength for claim in group) for group in groups]
    captions = {
        label: _caption(claim, len(group), strength)
        for label, claim, group, strength in zip(labels, shown, groups, strengths, strict=True)
    }

    def size(node: Node) -> Point:
        if isinstance(node, Bend):
            return (LABEL, LABEL_LINE * len(captions[node]) + 8) if node in labels else (BEND, 0)
        return BOX, LINE * len(lines[node]) + 18

    widths = {node: size(node)[0] + GAP for row in layout.rows for node in row}
    across = centres(layout, widths)
    centre: dict[Node, Point] = {}
    tall: dict[Node, int] = {}
    top = 4
    for row in layout.rows:
        height = max(size(node)[1] for node in row)
        for node in row:
            centre[node] = across[node], top + height // 2
            tall[node] = height if isinstance(node, Bend) else size(node)[1]
        top += height + ROW_GAP
    arrows = [
        Arrow(
            claim,
            strength,
            _path(route, layout.routes, centre, tall),
            _label(captions[label], centre[label], size(label)[1]),
        )
        for claim, strength, route, label in zip(
            shown, strengths, layout.routes, labels, strict=True
        )
    ]
    boxes = [_box(names[node], lines[node], centre[node], tall[node]) for node in names]
    return Pathway(
        max(across[node] + widths[node] // 2 for node in across), top - ROW_GAP + 4, boxes, arrows
    )


def _caption(claim: ClaimedEdge, times: int, strength: EdgeStrength) -> list[str]:
    verb = f"{claim.verb} ×{times}" if times > 1 else claim.verb
    parts = (verb, strength.in_words, *["contested"] * claim.contested)
    return [line for part in parts for line in textwrap.wrap(part, LABEL_CHARACTERS)]


def _label(lines: list[str], centre: Point, height: int) -> GraphBox:
    x, top = centre[0], centre[1] - height // 2
    placed = [(line, x, top + 15 + LABEL_LINE * n) for n, line in enumerate(lines)]
    return GraphBox(x - LABEL // 2, top, height, " ".join(lines), placed, LABEL)


def _box(name: str, lines: list[str], centre: Point, height: int) -> GraphBox:
    x, top = centre[0], centre[1] - height // 2
    placed = [(line, x, top + 22 + LINE * n) for n, line in enumerate(lines)]
    return GraphBox(x - BOX // 2, top, height, name, placed)


def _path(
    route: list[Node], routes: list[list[Node]], centre: dict[Node, Point], tall: dict[Node, int]
) -> str:
    down = 1 if centre[route[0]][1] < centre[route[-1]][1] else -1

    def x(node: Node, neighbour: Node) -> int:
        """Arrows meet a box side by side, each as nearly straight on as there is room for."""
        if isinstance(node, Bend):
            return centre[node][0]
        beside = (r[1] if r[0] == node else r[-2] for r in routes if node in (r[0], r[-1]))
        level = sorted(
            (n for n in beside if centre[n][1] == centre[neighbour][1]), key=centre.__getitem__
        )
        share = (BOX - 24) // len(level)
        left = centre[node][0] - (BOX - 24) // 2 + share * level.index(neighbour)
        return min(max(centre[neighbour][0], left + share // 4), left + 3 * share // 4)

    steps: list[str] = []
    for start, end in pairwise(route):
        x1, y1 = x(start, end), centre[start][1] + down * (tall[start] // 2)
        x2, y2 = x(end, start), centre[end][1] - down * (tall[end] // 2 + 7 * (end == route[-1]))
        middle = (y1 + y2) // 2
        steps.append(f"{'L' if steps else 'M'}{x1} {y1} C{x1} {middle} {x2} {middle} {x2} {y2}")
    return f"{' '.join(steps)} v{down * 5}"
