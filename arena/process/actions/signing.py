"""Joint drafts. The caller holds the arena's lock, and has asked the policy.

A signature is a submitted turn, so an edit opens the turns again.
"""

import re
from fractions import Fraction
from typing import Any

from arena.base.refusals import Invalid, Refusal
from arena.methods.merging import merged
from arena.people.models import User
from arena.process import facts
from arena.process.access import Access
from arena.process.actions.contributing import contribute
from arena.process.actions.record import record
from arena.process.actions.turns import change
from arena.process.models import Arena, Edition, Stage, Turn
from arena.process.queries.editions import as_typed, editions_of
from arena.spec import Phase
from arena.spec.fields import Values

MOST_EDITIONS = 500
BOTH = re.compile(r"\[Version \d+ has:\]")
# Whoever's turn is in one of these is no longer a signatory.
ABSENT = (Turn.State.RECUSED, *Turn.UNCOUNTED)


class EditClash(Refusal):
    """`form` has what could be merged, and both texts where two people changed one sentence."""

    def __init__(self, latest: Edition, form: dict[str, str], keys: list[str]) -> None:
        both = (
            f"{latest.author} changed the same words in version {latest.number}. Both texts are "
            "kept: make them one, and save again."
        )
        super().__init__("edit-clash", both, dict.fromkeys(keys, both))
        self.form = form | {"edition": str(latest.number)}


def edit(actor: User, access: Access, values: Values, base: int) -> None:
    stage, phase, turn = access.state.stage, access.state.phase, access.member.own_turns[0]
    assert stage and phase
    editions = editions_of(access.arena, stage)
    if editions and base != editions[-1].number:
        started: Values = next(
            (edition.values for edition in editions if edition.number == base), {}
        )
        values = _merged(phase, started, values, editions[-1])
    if unsettled := [key for key, words in as_typed(phase, values).items() if BOTH.search(words)]:
        raise Invalid(
            unsettled[0], "This still holds two texts. Make them one, without the marker."
        )
    if editions and values == editions[-1].values:
        return
    if len(editions) >= MOST_EDITIONS:
        raise Refusal("too-many", f"A joint draft can have {MOST_EDITIONS} versions.")
    number = len(editions) + 1
    access.arena.editions.create(
        phase=phase.key, round=stage.round, number=number, values=values, author=actor
    )
    for given in access.state.turns:
        if given.is_answered or given.state == Turn.State.DECLINED:
            _reopen(access, given)
    record(access.arena, facts.Edited(stage.number, turn.seat.role, actor.pk, number), by=actor)


def sign(actor: User, access: Access, number: int) -> None:
    turn = access.member.own_turns[0]
    editions = editions_of(access.arena, turn.stage)
    if not editions:
        raise Refusal("no-edition", "Nobody has written a version yet.")
    if (latest := editions[-1]).number != number:
        raise Refusal("edited", f"The draft is now at version {latest.number}. Read that first.")
    if not turn.is_answered:
        latest.signers = [*dict.fromkeys([*latest.signers, actor.pk])]
        latest.save(update_fields=["signers"])
        change([turn], state=Turn.State.SUBMITTED, skip_asked=False, skip_reason="")
        fact = facts.Signed(turn.stage.number, turn.seat.role, actor.pk, number)
        record(access.arena, fact, by=actor)


def decline(actor: User, access: Access, reason: str) -> None:
    turn = access.member.own_turns[0]
    for latest in editions_of(access.arena, turn.stage)[-1:]:
        latest.signers = [signer for signer in latest.signers if signer != actor.pk]
        latest.save(update_fields=["signers"])
    change([turn], state=Turn.State.DECLINED, skip_asked=False, skip_reason=reason)
    fact = facts.Declined(turn.stage.number, turn.seat.role, actor.pk, reason)
    record(access.arena, fact, by=actor)


def is_out_of_reach(phase: Phase, turns: list[Turn]) -> bool:
    return not _are_enough(
        phase, [turn for turn in turns if turn.is_open or turn.is_answered], turns
    )


def conclude(arena: Arena, stage: Stage, phase: Phase) -> None:
    """As its stage closes: the latest version becomes the answer, if enough have signed it."""
    turns = list(stage.turns.select_related("seat__holder"))
    signed = [turn for turn in turns if turn.is_answered and turn.seat.holder]
    for latest in editions_of(arena, stage)[-1:]:
        if signed and _are_enough(phase, signed, turns):
            turn = next((t for t in signed if t.seat.holder == latest.author), signed[0])
            assert turn.seat.holder is not None
            contribute(
                turn.seat.holder, Access(turn.seat.holder, arena), phase, turn, latest.values
            )
        else:
            latest.signers = []
            latest.save(update_fields=["signers"])


def _are_enough(phase: Phase, some: list[Turn], turns: list[Turn]) -> bool:
    return len(some) >= Fraction(phase.enough) * sum(turn.state not in ABSENT for turn in turns)


def _reopen(access: Access, turn: Turn) -> None:
    """If its seat has changed hands since, it is the successor who signs."""
    seats = (s for s in access.state.seats if s.place == turn.seat.place and s.is_current)
    if seat := next(seats, None):
        change([turn], state=Turn.State.OPEN, seat=seat, skip_reason="")
    else:
        turn.delete()


def _merged(phase: Phase, base: Values, ours: Values, latest: Edition) -> Values:
    old, mine, theirs = (as_typed(phase, values) for values in (base, ours, latest.values))
    joined = {key: merged(old[key], mine[key], theirs[key]) for key in mine}
    if clashes := [key for key, words in joined.items() if words is None]:
        both = {
            key: f"{mine[key]}\n\n[Version {latest.number} has:]\n\n{theirs[key]}"
            for key in clashes
        }
        raise EditClash(latest, {key: words or "" for key, words in joined.items()} | both, clashes)

    def stored(key: str, kind: str) -> Any:
        words = (joined[key] or "").strip()
        return [line for line in words.split("\n") if line] if kind == "list" else words

    return {f.key: value for f in phase.fields if (value := stored(f.key, f.type))}
