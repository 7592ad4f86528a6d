"""Who took which role, as far as a spectator may know."""

from collections.abc import Iterator
from dataclasses import dataclass

from arena.base.markdown_plain import plain_words
from arena.base.text import listing
from arena.engine import AUDIENCE, Access, Comment, Seat
from arena.people.queries import has_proven_orcid
from arena.reading.history import history_of
from arena.reports.document import DataTable, DocumentBlock, TextRun, heading, line, paragraph

STANDING_BY = (Seat.Duty.ALTERNATE, Seat.Duty.READER)


@dataclass(frozen=True)
class Contributor:
    name: str
    roles: tuple[str, ...]
    is_agent: bool
    orcid: str
    is_orcid_proven: bool
    # In their own words, or nothing if they have made no statement.
    interests: str


def contributors(access: Access, last_stage: int) -> list[Contributor]:
    """Those who hold a seat, or spoke from one, in the order of the mechanism's roles."""
    history, roles = history_of(access), dict[int, list[Seat]]()
    stages = (stage for stage in history.stages if stage.number <= last_stage)
    # Who answered an anonymous phase is not for a report to tell.
    named = (stage for stage in stages if not access.procedure.phase(stage.phase).is_anonymous)
    spoke = {turn.seat_id for s in named for turn in history.turns_in[s.pk] if turn.is_answered}
    for role in (role for role in access.procedure.roles if role.key != AUDIENCE):
        for seat in (seat for seat in access.state.seats if seat.role == role.key):
            sits = seat.is_current and seat.is_accepted and seat.duty not in STANDING_BY
            if seat.holder_id and access.identities.sees_seat(seat) and (sits or seat.pk in spoke):
                roles.setdefault(seat.holder_id, []).append(seat)
    stated = {
        one.author_id: plain_words(one.text) if access.visibility.sees_words(one) else ""
        for one in history.comments_on.get(None, [])
        if one.kind == Comment.Kind.DISCLOSURE and access.identities.sees_commenter(one)
    }
    return [
        Contributor(
            name=str(person),
            roles=tuple(dict.fromkeys(access.procedure.role(seat.role).label for seat in seats)),
            is_agent=person.is_agent,
            orcid=person.orcid,
            is_orcid_proven=has_proven_orcid(person),
            interests=stated.get(person.pk, ""),
        )
        for seats in roles.values()
        if (person := seats[0].holder)
    ]


def withheld_roles(access: Access) -> list[str]:
    seats = (s for s in access.state.seats if s.role != AUDIENCE and s.accepted_version)
    hidden = {seat.role for seat in seats if not access.identities.sees_seat(seat)}
    return [role.label for role in access.procedure.roles if role.key in hidden]


def blocks(access: Access, people: list[Contributor]) -> Iterator[DocumentBlock]:
    yield heading("Who took part")
    if people:
        yield DataTable.of(
            "",
            ["Name", "Role", "ORCID iD", "Interests"],
            (
                [one.name, listing(one.roles), _orcid(one), one.interests or "No statement"]
                for one in people
            ),
        )
    if labels := withheld_roles(access):
        yield paragraph(f"The rules withhold the names of those in these roles: {listing(labels)}.")
    if any(one.orcid and not one.is_orcid_proven for one in people):
        yield paragraph("* As its holder typed it. ORCID has not confirmed it.", style="note")


def _orcid(one: Contributor) -> tuple[TextRun, ...]:
    if not one.orcid:
        return line("–")
    return line(
        TextRun(one.orcid, link=f"https://orcid.org/{one.orcid}"), "*" * (not one.is_orcid_proven)
    )
