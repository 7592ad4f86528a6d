"""What the fields of this package offer one viewer."""

from collections.abc import Iterable, Iterator

from arena.arguments.fields.choices import OfferedStatement, OnOffer
from arena.arguments.queries.reading import argument_of, reading
from arena.arguments.queries.statements import ArgumentStatement
from arena.base.markdown_plain import plain_words
from arena.engine import AUDIENCE, Access, ArenaState, Phase, Seat, speakers
from arena.methods.arguments import Move, PointStatus
from arena.reading.history import history_of


def to_nominate(access: Access, phase: Phase) -> OnOffer:
    """What is in dispute comes first."""
    standing = (one for one in readable_claims(access) if one.status != PointStatus.WITHDRAWN)
    ordered = sorted(standing, key=lambda one: one.status != PointStatus.CONTESTED)
    return OnOffer(
        statements=tuple(offered(access, one) for one in ordered),
        observations=tuple(one for one, _ in observations(access).values()),
        answers_before=history_of(reading(access)).count_in([p.key for p in nominating(access)]),
    )


def to_rate(access: Access, phase: Phase) -> OnOffer:
    seats = (turn.seat for turn in access.member.own_turns if turn.seat.role != AUDIENCE)
    listed = cruxes_called(
        access, map(str, access.state.still_open(phase) or ()), access.state.round
    )
    return OnOffer(
        statements=tuple(crux for crux in listed if not crux.is_gone),
        named_as=next((name_of(access.state, seat) for seat in seats), ""),
        question=access.arena.question,
    )


def cruxes_called(access: Access, labels: Iterable[str], round: int) -> Iterator[OfferedStatement]:
    """As they were worded when that round's ratings opened, whatever was narrowed since."""
    said, observed = argument_of(access).statements, observations(access)
    rating = (s for s in access.state.stages if access.procedure.phase(s.phase).asks)
    opened = next((stage.number for stage in rating if stage.round == round), None)
    for label in labels:
        if label in said:
            yield offered(access, said[label], before=opened)
        elif label in observed:
            yield observed[label][0]
        else:
            yield OfferedStatement(label, "Withheld or erased", "", "grey", is_gone=True)


def offered(access: Access, said: ArgumentStatement, before: int | None = None) -> OfferedStatement:
    """In its latest wording, or the last that it had before the stage with this number."""
    narrowed = [
        one
        for one in argument_of(access).under(said.label)
        if one.move == Move.NARROW and not (one.is_gone or said.is_gone)
        if before is None or one.during < before
    ]
    status = ", ".join(filter(None, [said.standing, "narrowed" * bool(narrowed)]))
    words = [said, *narrowed][-1].words
    return OfferedStatement(said.label, words, said.by, said.colour, status, said.is_gone)


def observations(access: Access) -> dict[str, tuple[OfferedStatement, str]]:
    """Each with the label of the point that falls if it fails."""
    if not (phases := {phase.key: phase for phase in nominating(access)}):
        return {}
    access, found = reading(access), {}
    for answer in filter(access.visibility.sees_content, history_of(access).said_in(phases)):
        role, values = access.procedure.role(answer.role), access.visibility.values_of(answer)
        keys = (one.key for one in phases[answer.stage.phase].fields if one.type == "nominations")
        for entry in (entry for key in keys for entry in values.get(key) or [] if "text" in entry):
            one = OfferedStatement(
                entry["crux"], plain_words(entry["text"]), role.label, role.colour
            )
            found[one.label] = (one, entry.get("about", ""))
    return found


def nominating(access: Access) -> list[Phase]:
    return [p for p in access.procedure.phases if any(f.type == "nominations" for f in p.fields)]


def readable_claims(access: Access) -> Iterator[ArgumentStatement]:
    return (one for one in argument_of(access).claims if not (one.is_gone or one.is_sealed))


def name_of(state: ArenaState, seat: Seat) -> str:
    role = state.procedure.role(seat.role)
    for speaker in speakers(state).values():
        if speaker.seat.place == seat.place:
            return speaker.name
    return role.label if role.seats.max == 1 else f"{role.label} {seat.place}"
