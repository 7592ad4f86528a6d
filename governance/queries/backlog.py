"""The debates that ended unresolved, and that the Senate has not taken up."""

from arena.knowledge.models import Inquiry
from arena.knowledge.queries.hypotheses import standings
from arena.people.access import Viewer
from governance.models import Proposal

KIND = "backlog"


def backlog(viewer: Viewer) -> list[Inquiry]:
    """Newest first. One leaves when a later debate resolves it, or the Senate votes on it."""
    states = (*Proposal.PENDING, Proposal.State.APPROVED, Proposal.State.REJECTED)
    effects = Proposal.objects.filter(kind=KIND, state__in=states).values_list("effect", flat=True)
    unresolved = [found.unresolved_by for found in standings(viewer) if found.unresolved_by]
    taken = {effect["arena"] for effect in effects} if unresolved else set()
    waiting = (inquiry for inquiry in unresolved if inquiry.arena_id not in taken)
    return sorted(waiting, key=lambda inquiry: inquiry.arena_id, reverse=True)
