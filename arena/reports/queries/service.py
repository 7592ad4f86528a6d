"""A statement of what one person has done here, for a CV or an employer."""

from collections import Counter
from collections.abc import Callable, Iterator
from datetime import UTC

from django.db.models import Exists, OuterRef, Q
from django.urls import reverse

from arena.base import clock
from arena.base.text import count
from arena.engine import AUDIENCE, Arena, Seat, Turn
from arena.people.models import User
from arena.reports import document as doc
from arena.reports.document import DataTable, DocumentBlock, PaperDocument, TextRun

IN_CONFIDENCE = "These were anonymous or private, so only their number is given."


def statement_of(person: User, absolute: Callable[[str], str]) -> PaperDocument:
    """It is meant to be passed on, so it names only work that anyone can see was theirs."""
    seats = _served(person)
    public = [seat for seat in seats if _is_open(seat)]
    arenas = len({seat.arena_id for seat in seats})
    said = f"{person} has served in {count(arenas, 'proceeding')} that came to an outcome."
    blocks: list[DocumentBlock] = [doc.paragraph(said)]
    if public:
        rows = (_named(seat, absolute) for seat in public)
        blocks += [doc.heading("In public"), DataTable.of("", ["Date", "Role", "Subject"], rows)]
    if rest := Counter(_kind(seat) for seat in seats if not _is_open(seat)):
        header = ["Year", "Procedure", "Role", "Times"]
        counted = ([*kind, str(many)] for kind, many in sorted(rest.items(), reverse=True))
        blocks += [doc.heading("In confidence"), doc.paragraph(IN_CONFIDENCE)]
        blocks.append(DataTable.of("", header, counted))
    if offices := list(_offices(person)):
        blocks += [doc.heading("Offices"), DataTable.of("", ["Office", "From", "Until"], offices)]
    now, orcid = clock.now(), f"ORCID iD {person.orcid}" if person.orcid else ""
    return PaperDocument(
        title=f"The service of {person}",
        above=f"Statement · {doc.day(now)}",
        byline=" · ".join(filter(None, [*person.affiliations, orcid])),
        address=absolute("/"),
        at=now,
        blocks=tuple(blocks),
    )


def _served(person: User) -> list[Seat]:
    """To have been seated is not service: they answered, or they presided to the end."""
    answered = Turn.objects.filter(seat=OuterRef("pk"), state=Turn.State.SUBMITTED)
    held = person.seats.filter(arena__status=Arena.Status.DECIDED).exclude(role=AUDIENCE)
    held = held.annotate(answered=Exists(answered)).select_related("arena")
    seats = held.filter(Q(answered=True) | Q(state=Seat.State.ACCEPTED))
    return [
        seat
        for seat in seats.order_by("-arena__decided_at", "pk")
        if seat.answered or seat.arena.procedure.role(seat.role).presides
    ]


def _is_open(seat: Seat) -> bool:
    is_named = not (seat.blind or seat.walked_in or seat.confidential_after)
    return is_named and seat.arena.audience == Arena.Audience.PUBLIC


def _named(seat: Seat, absolute: Callable[[str], str]) -> list[doc.Words]:
    arena = seat.arena
    assert arena.decided_at
    subject = TextRun(arena.question, link=absolute(reverse("latest_report", args=[arena.pk])))
    role = arena.procedure.role(seat.role).label
    return [doc.day(arena.decided_at), role, doc.line(f"{arena.procedure.label}: ", subject)]


def _kind(seat: Seat) -> tuple[str, str, str]:
    assert seat.arena.decided_at
    procedure, year = seat.arena.procedure, seat.arena.decided_at.astimezone(UTC).year
    return str(year), procedure.label, procedure.role(seat.role).label


def _offices(person: User) -> Iterator[list[str]]:
    for office in person.offices.filter(arena=None).order_by("pk"):
        until = doc.day(office.ended_at) if office.ended_at else "–"
        yield [office.get_kind_display(), doc.day(office.given_at), until]
