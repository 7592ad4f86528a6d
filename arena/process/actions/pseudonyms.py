"""What stands for the author of an answer. The caller holds the arena's lock."""

from arena.base.digests import digest, random_key
from arena.base.long_work import random_below
from arena.people.models import User
from arena.process.models import Arena, Turn
from arena.spec import Identity, Phase, Role


def voice_for(turn: Turn, phase: Phase, arena: Arena, author: User) -> str:
    stage, seat, procedure = turn.stage, turn.seat, arena.procedure
    if not phase.is_anonymous:  # It must not give away the pseudonym that its seat uses elsewhere.
        return digest(seat.key)[:12]
    rules = [procedure.rule(key) for key in procedure.read_by(phase)]
    if phase.identity == Identity.AGGREGATE:
        if phase.is_ongoing:  # Knowing one of someone's answers must not give the rest.
            return random_key()[:24]
        is_apart = stage.is_rerun or (rules and not any(rule.follows_voices for rule in rules))
        return arena.voice(author, stage.number if is_apart else 0)
    if not phase.is_secret or any(rule.follows_voices for rule in rules):
        return str(seat.pseudonym)
    # Whoever presides knows who missed which turn, and a lasting pseudonym would show the same gap.
    used = turn.contributions.values_list("voice", flat=True).first()
    return used or str(unused_pseudonym(arena, procedure.role(seat.role)))


def unused_pseudonym(arena: Arena, role: Role) -> int:
    """Its length follows from the rules alone. One that grew with the roll would date its draw."""
    used = {str(number) for number in arena.seats.values_list("pseudonym", flat=True)}
    used.update(arena.contributions.values_list("voice", flat=True))
    secret = (phase for phase in arena.procedure.phases if phase.identity == Identity.PSEUDONYM)
    items = len(arena.terms.numbered_items)
    turns = sum(items if p.over == "each_item" else 1 for p in secret if role.key in p.who)
    digits = max(2, len(str(3 * role.seats.max * (1 + turns * arena.procedure.most_rounds))))
    while sum(len(one) == digits for one in used) > 0.8 * 10**digits:
        digits += 1
    least: int = 10 ** (digits - 1)
    while str(pseudonym := least + random_below(9 * least)) in used:
        pass
    return pseudonym
