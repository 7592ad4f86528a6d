"""Earlier answers that a form draws on, and the labels under which each judge meets them."""

from collections.abc import Sequence

from arena.base.digests import digest
from arena.base.text import letters
from arena.process.access import Access
from arena.process.models import Contribution
from arena.spec import AUDIENCE, Phase
from arena.spec.fields.base import EarlierAnswer

SHORTEST_NAME = 3


def earlier_answers(access: Access, phase: Phase) -> dict[str, tuple[EarlierAnswer, ...]]:
    keys = {place.partition(".")[0] for field in phase.fields for place in field.reads()}
    return {key: _said_in(access, access.procedure.phase(key), phase) for key in keys}


def own_labels(access: Access, phase: Phase, answers: Sequence[Contribution]) -> dict[str, str]:
    """By voice, in this viewer's order. Those who do not judge the answers have none."""
    if not (phase.shuffled and access.person and access.member.judges):
        return {}
    seed = [access.arena.blinding_seed, "order", access.person.pk]
    voices = sorted({answer.voice for answer in answers}, key=lambda voice: digest([seed, voice]))
    return {voice: letters(position) for position, voice in enumerate(voices)}


def giveaways(access: Access) -> tuple[str, ...]:
    """Half a name counts only where it claims something, since it can be an ordinary word."""
    held = (
        seat.holder
        for seat in access.state.seats
        if seat.role != AUDIENCE and access.identities.sees_seat(seat)
    )
    names = []
    for person in dict.fromkeys(filter(None, held)):
        parts = [part for part in person.name.split() if len(part) >= SHORTEST_NAME]
        ends = [] if person.is_agent or len(parts) < 2 else [parts[0], parts[-1]]
        names += [person.name, *(f"{end}'s" for end in ends), *(f"{end} wrote" for end in ends)]
    return tuple(dict.fromkeys(name for name in names if len(name) >= SHORTEST_NAME))


def _said_in(access: Access, source: Phase, asking: Phase) -> tuple[EarlierAnswer, ...]:
    given = access.state.answers_in([source.key])
    labels = own_labels(access, source, given)
    confined = access.state.still_open(asking) if source.shuffled else None
    last = max((answer.stage.round for answer in given), default=0)

    def said(answer: Contribution) -> EarlierAnswer:
        own = access.person is not None and answer.author.principal == access.person.principal
        return EarlierAnswer(
            answer.voice,
            labels.get(answer.voice, answer.voice),
            own,
            access.visibility.values_of(answer),
        )

    wanted = (
        answer
        for answer in given
        if access.visibility.sees_content(answer)
        and (answer.stage.round == last or not source.is_packed)
        if confined is None or answer.voice in confined
    )
    ordered = sorted(wanted, key=lambda a: (a.stage.number, a.voice, a.pk))
    return tuple(sorted(map(said, ordered), key=lambda one: (len(one.label), one.label)))
