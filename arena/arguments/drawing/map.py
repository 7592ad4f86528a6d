"""The map: a tree for each point, hung from the claim. It grows downward, and is never shrunk."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from arena.arguments.queries.statements import ArgumentStatement, ArgumentView
from arena.methods.arguments import OBJECTIONS, Move

WIDTH, HEIGHT, ACROSS, DOWN = 246, 78, 26, 12
LEFT, TOP = 34, 92
DEEPEST_INDENT = 3
# These show in a status, and are no box of their own.
UNDRAWN = (Move.CONCEDE, Move.WITHDRAW, Move.PUT)


@dataclass(frozen=True)
class MapBox:
    said: ArgumentStatement
    depth: int
    x: int
    y: int
    # The line that joins it to what it answers, and "for", "against" or "".
    path: str
    relation: str
    # What it has to do with the crux, if anything.
    crux: str

    @property
    def indent(self) -> int:
        return min(self.depth, DEEPEST_INDENT)

    @property
    def verb(self) -> str:
        """A box has room for the last word of its speaker's name."""
        return " ".join(self.said.deed.split()[-2:])


@dataclass(frozen=True)
class ArgumentMap:
    claim: str
    boxes: list[MapBox]
    width: int
    height: int

    @property
    def last_point(self) -> int:
        """Where the line down from the claim ends."""
        return max(box.y for box in self.boxes if not box.depth) + HEIGHT // 2


def relation_of(said: ArgumentStatement) -> str:
    return "against" if said.move in OBJECTIONS else said.leaning


def drawn(
    argument: ArgumentView,
    claim: str,
    points: Sequence[ArgumentStatement],
    cruxes: Mapping[str, str] | None = None,
) -> ArgumentMap:
    boxes: dict[str, MapBox] = {}
    row, last_depth = -1, 0
    for point in points:
        for depth, said in argument.walk(point):
            if said.move in UNDRAWN:
                continue
            # A first reply stands beside its target, and any other starts a row.
            row += depth <= last_depth
            x, y = LEFT + depth * (WIDTH + ACROSS), TOP + row * (HEIGHT + DOWN)
            boxes[said.label] = MapBox(
                said=said,
                depth=depth,
                x=x,
                y=y,
                path=_path(boxes.get(said.to), x, y + HEIGHT // 2),
                relation=relation_of(said),
                crux=(cruxes or {}).get(said.label, ""),
            )
            last_depth = depth
    deepest = max((box.depth for box in boxes.values()), default=0)
    return ArgumentMap(
        claim=claim,
        boxes=list(boxes.values()),
        width=LEFT + (max(deepest, 1) + 1) * (WIDTH + ACROSS) - ACROSS + 4,
        height=TOP + (row + 1) * (HEIGHT + DOWN),
    )


def _path(target: MapBox | None, x: int, y: int) -> str:
    if target is None:
        return f"M12 {y}H{x}"
    start = target.y + HEIGHT // 2
    bend = "" if start == y else f"h{ACROSS // 2}V{y}"
    return f"M{target.x + WIDTH} {start}{bend}H{x}"
