"""The map: a tree for each point, hung from the claim. It grows downward, and is never shrunk."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from arena.arguments.queries.statements import ArgumentStatement, ArgumentView
from arena.methods.arguments import OBJECTIONS, Move

WIDTH, HEIGHT, ACROSS, DOWN = 246, 78, 26, 12
LEFT, TOP = 34, 92
DEEPEST_INDENT = 3
# With more points than this, those that have no replies share rows.
MOST_IN_ONE_COLUMN = 12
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
        """There is room for the last word of a name, or for the target if it is not beside."""
        words = self.said.deed.split()
        is_stacked = self.depth > DEEPEST_INDENT
        return " ".join([words[-1], self.said.to] if is_stacked else words[-2:])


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
    row, last_column, is_sharing = -1, 0, False
    for point in points:
        tree = [(depth, said) for depth, said in argument.walk(point) if said.move not in UNDRAWN]
        shares = len(points) > MOST_IN_ONE_COLUMN and len(tree) == 1
        start = (last_column + 1) % (DEEPEST_INDENT + 1) if shares and is_sharing else 0
        for depth, said in tree:
            # A first reply stands beside its target while there is room. Any other starts a row.
            column = start + min(depth, DEEPEST_INDENT)
            row += column <= last_column
            x, y = LEFT + column * (WIDTH + ACROSS), TOP + row * (HEIGHT + DOWN)
            boxes[said.label] = MapBox(
                said=said,
                depth=depth,
                x=x,
                y=y,
                path=_path(boxes.get(said.to), x, y),
                relation=relation_of(said),
                crux=(cruxes or {}).get(said.label, ""),
            )
            last_column = column
        is_sharing = shares
    furthest = max([LEFT + WIDTH + ACROSS, *(box.x for box in boxes.values())])
    return ArgumentMap(
        claim=claim,
        boxes=list(boxes.values()),
        width=furthest + WIDTH + 4,
        height=TOP + (row + 1) * (HEIGHT + DOWN),
    )


def _path(target: MapBox | None, x: int, top: int) -> str:
    y = top + HEIGHT // 2
    if target is None:
        # It passes over the points to its left.
        return f"M12 {y}H{x}" if x == LEFT else f"M12 {top - DOWN // 2}H{x - ACROSS // 2}V{y}H{x}"
    if target.x == x:
        return f"M{x} {target.y + HEIGHT - DOWN}h-{ACROSS // 4}V{y}H{x}"
    start = target.y + HEIGHT // 2
    bend = "" if start == y else f"h{ACROSS // 2}V{y}"
    return f"M{target.x + WIDTH} {start}{bend}H{x}"
