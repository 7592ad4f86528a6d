"""Ratings of cruxes, from a table that was made elsewhere."""

from collections import defaultdict
from fractions import Fraction
from typing import Any

from arena.base import tables
from arena.base.faults import Faults
from arena.base.refusals import Refusal
from arena.methods.cruxes import CruxRating, ranked

RATINGS = ["p_crux", "p_if_true", "p_if_false"]
# Everyone is compared with everyone on another side.
MOST_PAIRS = 500_000


def cruxes(content: bytes) -> dict[str, Any]:
    """Names are as they are first spelled. A row with no rating is someone who gave none."""
    names: dict[tuple[str, str], str] = {}
    sides: dict[str, tuple[str, int]] = {}
    seen: dict[tuple[str, str], int] = {}
    ratings, faults = defaultdict[str, list[CruxRating]](list), Faults()
    for row in tables.read(content, ["person", "side", "crux", *RATINGS], faults=faults):
        with faults.noted():
            if not any(row.cells[column] for column in RATINGS):
                continue
            person, side, crux = (
                names.setdefault((column, row.needed(column).casefold()), row.cells[column])
                for column in ("person", "side", "crux")
            )
            if (earlier := seen.setdefault((person, crux), row.line)) != row.line:
                raise row.fault(f"this person already rated this crux, in row {earlier}")
            first, line = sides.setdefault(person, (side, row.line))
            if first != side:
                raise row.fault(f"this person is on the side “{first}” in row {line}")
            ratings[crux].append(CruxRating(side, *(_probability(row, c) for c in RATINGS)))
    faults.refuse()
    if not ratings:
        raise Refusal("empty", "There is no rating under the header.")
    if (
        pairs := sum(len(given) * (len(given) - 1) // 2 for given in ratings.values())
    ) > MOST_PAIRS:
        raise Refusal(
            "too-big", f"That is {pairs:,} pairs of ratings. The limit is {MOST_PAIRS:,}."
        )
    values = ranked(ratings)
    if all(value.closes is None for value in values.values()):
        raise Refusal("too-few", "No crux was rated by two sides, so there is nothing to compare.")
    return {
        "cruxes": {
            crux: {
                "closes": None if value.closes is None else float(value.closes),
                "moves": {side: float(by) for side, by in value.moves.items()},
                "gap": None if value.gap is None else float(value.gap),
                "raters": len(ratings[crux]),
            }
            for crux, value in values.items()
        }
    }


def _probability(row: tables.Row, column: str) -> Fraction:
    if (value := row.probability(column)) is None:
        written = row.needed(column)
        raise row.fault(f"the {column} “{written}” is not from 0 to 1, or a percentage with %")
    return value
