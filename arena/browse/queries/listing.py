"""Lists of arenas. No filter looks at anything sealed or anonymous."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from django.db import connection
from django.db.models import Exists, F, OuterRef, Q, QuerySet, Subquery, TextField
from django.db.models.functions import Cast

from arena.base import fulltext
from arena.browse.queries.titles import by_subject
from arena.people.access import Viewer
from arena.people.models import SYSTEM_USERNAME, User
from arena.process.access import blinded_in, visible_arenas
from arena.process.models import Arena, Index, Outcome, Seat, Stage
from arena.process.models.arenas import terms_in
from arena.spec import AUDIENCE
from arena.spec.roles import JUDGES


@dataclass(frozen=True)
class ListedArena:
    id: int
    address: str
    question: str
    mechanism: str
    status: str
    status_label: str
    audience: str
    proposed_at: datetime
    phase: str
    due_at: datetime | None
    decision: str
    open_seats: bool
    archived: bool
    notice: str


def arenas(viewer: Viewer) -> QuerySet[Arena]:
    stage = Stage.objects.filter(arena=OuterRef("pk"), closed_at=None)
    outcome = Outcome.objects.filter(arena=OuterRef("pk"), state__in=Outcome.STANDING)
    return (
        visible_arenas(viewer)
        # As text, they need not be parsed again for each list that they are in.
        .defer("rules")
        .annotate(
            written_rules=Cast("rules", TextField()),
            open_phase=Subquery(stage.values("phase")[:1]),
            decision=Subquery(outcome.exclude(arena__in=blinded_in(viewer)).values("decision")[:1]),
            open_seats=Exists(Seat.objects.filter(arena=OuterRef("pk"), state=Seat.State.OPEN)),
        )
        .order_by("-proposed_at", "-pk")
    )


def involving(found: QuerySet[Arena], person: User) -> QuerySet[Arena]:
    seated = person.seats.exclude(state=Seat.State.ENDED).values("arena")
    return found.filter(Q(pk__in=seated) | Q(proposer=person))


def proposed_by_people(found: QuerySet[Arena]) -> QuerySet[Arena]:
    """Without the site's own procedure, such as votes, appeals and assessments."""
    return found.exclude(proposer__username=SYSTEM_USERNAME)


def containing(found: QuerySet[Arena], viewer: Viewer, words: str) -> QuerySet[Arena]:
    """An extra judge could otherwise probe the reviews that are kept from them."""
    if not words.strip():
        return found
    blinded = Arena.objects.filter(pk__in=blinded_in(viewer)).values_list("pk", "question")
    unseen = [pk for pk, question in blinded if not fulltext.matches(question, words)]
    return holding(found, fulltext.terms(words)).exclude(pk__in=unseen)


def holding(found: QuerySet[Arena], terms: Sequence[fulltext.SearchTerm]) -> QuerySet[Arena]:
    """In what a spectator reads of them."""
    # By the plain key, SQLite would read the long row of every match, and not the list's index.
    key = F("pk") + 0 if connection.vendor == "sqlite" else F("pk")
    return found.alias(key=key).filter(key__in=fulltext.holding(Index, terms))


def with_holder(
    found: QuerySet[Arena], viewer: Viewer, name: str, judging: bool
) -> QuerySet[Arena]:
    """A blind seat is found only by its own holder."""
    holders = fulltext.among(User.objects.all(), name, "name")
    named = Q(holder__in=holders) | Q(holder__username=name.partition(":")[2] or name)
    known = Q(blind=False) | Q(holder=viewer.pk or 0)
    seats = Seat.objects.filter(named, known, accepted_version__isnull=False).exclude(role=AUDIENCE)
    if judging:
        seats = seats.filter(role_ref__in=JUDGES)
    return found.filter(pk__in=seats.values("arena"))


def lines(found: Iterable[Arena]) -> list[ListedArena]:
    """`found` comes from `arenas`."""
    return [_line(arena) for arena in found]


def titled_lines(viewer: Viewer, found: Iterable[Arena]) -> list[ListedArena]:
    """For a list that can have votes and assessments in it."""
    plain = lines(found)
    titles = by_subject(viewer, {line.id: line.question for line in plain})
    return [replace(line, question=titles[line.id]) for line in plain]


def _line(arena: Any) -> ListedArena:
    live, arena.terms = not arena.is_over, terms_in(arena.written_rules)
    return ListedArena(
        id=arena.pk,
        address=arena.get_absolute_url(),
        question=arena.question,
        mechanism=arena.procedure.label,
        status=arena.status,
        status_label=arena.get_status_display(),
        audience=arena.terms.audience_label,
        proposed_at=arena.proposed_at,
        phase=arena.procedure.phase(arena.open_phase).label if arena.open_phase and live else "",
        due_at=arena.due_at if live else None,
        decision=arena.decision or "",
        open_seats=arena.open_seats and live,
        archived=arena.archived_at is not None,
        notice=arena.notice.partition(".")[0],
    )
