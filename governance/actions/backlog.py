"""A senator takes up a debate that ended unresolved."""

from django.db import transaction

from arena.base.refusals import Refusal, or_not_found
from arena.engine import Arena
from arena.people.access import in_good_standing
from arena.people.models import User
from governance import access as policy
from governance.actions import proposals
from governance.actions.journal import lock_journal
from governance.actions.proposals import Motion
from governance.effects.knowledge import TakeUp
from governance.models import Proposal
from governance.queries.backlog import backlog


@transaction.atomic
def sponsor(*, actor: User, arena: int) -> Proposal:
    """The proposal has the debate's audience, since it quotes its question."""
    if not policy.is_senator(in_good_standing(actor)):
        raise Refusal("not-senator", "Only a senator can sponsor a proposal.")
    lock_journal()
    inquiry = or_not_found(
        next((found for found in backlog(actor) if found.arena_id == arena), None)
    )
    debate = inquiry.arena
    motion = Motion(
        title=debate.question,
        text=f"[The debate]({debate.get_absolute_url()}) left this unresolved.",
        public=debate.audience == Arena.Audience.PUBLIC,
    )
    proposal = proposals.draw_up(motion, TakeUp(arena=arena), actor)
    proposals.sponsor(actor=actor, proposal=proposal)
    return proposal
