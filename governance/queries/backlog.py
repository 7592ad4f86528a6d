"""The debates that ended unresolved, and that the Senate has not taken up."""

from arena.knowledge.models import Inquiry
from arena.knowledge.queries.hypotheses import standings
from arena.people.access import Viewer
from governance.models import Proposal
from governance.queries.priorities import best_cruxes

KIND = "backlog"


def backlog(viewer: Viewer) -> list[Inquiry]:
    """By the disagreement that its open crux would close, and then newest first.

    One leaves when a later debate resolves it, or the Senate votes on it.
    """
    states = (*Proposal.PENDING, Proposal.State.APPROVED, Proposal.State.REJECTED)
    effects = Proposal.objects.filter(kind=KIND, state__in=states).values_list("effect", flat=True)
    unresolved = [found.unresolved_by for found in standings(viewer) if found.unresolved_by]
    taken = {effect["arena"] for effect in effects} if unresolved else set()
    waiting = [inquiry for inquiry in unresolved if inquiry.arena_id not in taken]
    best = best_cruxes(viewer, (inquiry.arena_id for inquiry in waiting))
    rank = {arena: position for position, arena in enumerate(best)}
    return sorted(waiting, key=lambda one: (rank.get(one.arena_id, len(rank)), -one.arena_id))
