"""The Senate's priorities for experiments, ranked by the disagreement that each would close."""

from collections.abc import Iterable
from dataclasses import dataclass

from arena.arguments.queries.consequences import OpenCrux, open_cruxes
from arena.people.access import Viewer
from governance.access import visible_proposals
from governance.models import Priority

MOST_RANKED = 50


@dataclass(frozen=True)
class RankedPriority:
    priority: Priority
    crux: OpenCrux | None


def best_cruxes(viewer: Viewer, arenas: Iterable[int]) -> dict[int, OpenCrux]:
    """The open one of each arena that would close most, with the best of those first."""
    best: dict[int, OpenCrux] = {}
    ids = list(arenas)
    for crux in open_cruxes(viewer, ids, MOST_RANKED) if ids else []:
        best.setdefault(crux.arena, crux)
    return best


def priorities(viewer: Viewer) -> list[RankedPriority]:
    """Those with no open crux follow, newest first."""
    rows = Priority.objects.filter(proposal__in=visible_proposals(viewer)).select_related(
        "proposal"
    )
    about = {row: row.proposal.effect.get("arena") for row in rows}
    best = best_cruxes(viewer, filter(None, about.values()))
    rank = {arena: position for position, arena in enumerate(best)}
    ordered = sorted(about, key=lambda row: rank.get(about[row], len(rank)))
    return [RankedPriority(row, best.get(about[row])) for row in ordered]
