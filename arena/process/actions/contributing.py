"""Making an answer permanent. The caller holds the arena's lock, and has validated it."""

from arena.base import clock, plain_sql
from arena.base.refusals import Refusal
from arena.evidence import library
from arena.people.models import User
from arena.process import facts, reactions, rows
from arena.process.access import Access
from arena.process.actions.pseudonyms import voice_for
from arena.process.actions.record import record
from arena.process.actions.results import refer
from arena.process.models import Contribution, Turn
from arena.process.queries.requests import calls_the_senate, requests_in, written_in
from arena.process.queries.speakers import next_labels
from arena.spec import Identity, Phase
from arena.spec.fields import Values, answers, argument


def contribute(
    actor: User, access: Access, phase: Phase, turn: Turn, values: Values, clerk: User | None = None
) -> Contribution:
    arena, stage, seat = access.arena, turn.stage, turn.seat
    earlier = rows.answers_to(turn)
    if phase.is_ongoing and len(earlier) >= phase.quota:
        raise Refusal("quota", f"You have given all {phase.quota:,} answers that this allows.")
    if not (turn.is_open or phase.is_joint or phase.is_ongoing) and (
        phase.is_permanent or not earlier
    ):
        raise access.turns.why_not_again(turn, phase)
    own = (answer for answer in earlier if answer.author == actor)
    if same := [one for one in own if argument.as_typed(phase.fields, one.values) == values]:
        return same[0]
    late = clock.now() >= turn.due_at and phase.on_miss == "late"
    contribution = Contribution(
        arena=arena,
        turn=turn,
        stage=stage,
        item=turn.item,
        role=seat.role,
        author=actor,
        entered_by=clerk,
        voice=voice_for(turn, phase, arena, actor),
        late=late,
        values=argument.split(phase.fields, values, next_labels(access.state, seat)),
        replaces=earlier[0] if earlier and not phase.is_permanent else None,
    ).append()
    if phase.is_ongoing or len(earlier) + 1 >= phase.quota:
        turn.state, turn.skip_asked = Turn.State.LATE if late else Turn.State.SUBMITTED, False
        plain_sql.update(turn, "state", "skip_asked")
    if phase.identity != Identity.AGGREGATE:
        seat.has_spoken = True
        plain_sql.update(seat, "has_spoken")
        for group, line in requests_in(phase, values):
            arena.requests.create(contribution=contribution, group=group, text=line)
        if calls_the_senate(written_in(phase, values)):
            refer(arena)
    library.want({cited.ref for cited in answers.citations_in(phase.fields, values)}, watch=True)
    fact = facts.Answered(stage.number, seat.role, actor.pk, contribution.digest, late)
    record(arena, fact, by=clerk or actor)
    reactions.tell(arena, reactions.Contributed(contribution), actor)
    return contribution
