"""What those who lead a panel do about single items: overriding an assignment, and withdrawals."""

from arena.base.long_work import computes_unlocked
from arena.base.refusals import Invalid, Refusal
from arena.base.text import reason_given
from arena.people.models import User
from arena.process import asking, facts, reactions
from arena.process.actions import results
from arena.process.actions.acting import acting
from arena.process.actions.record import record
from arena.process.actions.turns import change
from arena.process.models import Arena, Turn
from arena.process.queries.rule_inputs import withdrawn


def assign(
    *, actor: User, arena: Arena, item: int, seat: str, instead_of: str = "", reason: str
) -> None:
    """Give an item one more reviewer, or one in the place of another who has not yet answered."""
    with acting(actor, arena) as access:
        access.require(access.items.why_not_assign() or access.items.why_not_open_item(item))
        state = access.state
        stage, phase = state.stage, state.phase
        assert stage and phase
        if item not in state.asked_about(phase):
            raise Refusal("invalid", "That item is no longer being reviewed.")
        asked = asking.asked_in(state, phase)
        chosen = next((one for one in asked if one.key == seat and one.is_accepted), None)
        if chosen is None:
            raise Invalid("seat", "Choose a reviewer who has accepted their seat.")
        if state.is_recused(chosen.holder, item):
            raise Invalid("seat", f"{chosen.holder} has a conflict on this item.")
        held = {turn.seat.key: turn for turn in state.assignments(phase) if turn.item == item}
        if seat in held:
            raise Invalid("seat", f"{chosen.holder} already has this item.")
        if instead_of and not (instead_of in held and held[instead_of].is_owed):
            raise Invalid("instead_of", "Only a review that has not been given can be moved.")
        reason = reason_given(reason, missing="Give a reason.")
        change([held[instead_of]] if instead_of else [], state=Turn.State.UNNEEDED)
        stage.turns.filter(seat=chosen, item=item, contributions=None).delete()
        stage.turns.create(seat=chosen, item=item, due_at=stage.due_at)
        record(access.arena, facts.Assigned(reason, item, chosen.holder_id), by=actor)
        reactions.tell(access.arena, reactions.TurnsDealt(stage))


@computes_unlocked
def withdraw_item(*, actor: User, arena: Arena, item: int, reason: str) -> None:
    """An awardee declines, or a reserve withdraws. A new outcome supersedes the old."""
    with acting(actor, arena) as access:
        access.require(access.items.why_not_withdraw_item() or access.items.why_not_open_item(item))
        if item in withdrawn(access.arena):
            raise Refusal("done", "That has already been recorded.")
        reason = reason_given(reason, missing="Say when and how they told you.")
        record(access.arena, facts.ItemWithdrawn(item, reason), by=actor)
        results.supersede(access.arena, access.state.stages[-1], reason, by=actor, follows_on=True)
