"""What a room found: how it moved, what persuaded it, and its crux."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import OuterRef, QuerySet, Subquery

from arena.arguments.queries.consequences import OpenCrux, open_cruxes
from arena.arguments.queries.findings import CruxReport, crux_report, latest_figures
from arena.base.text import count
from arena.catalogue.rules.shift import Shift, ShiftFigures
from arena.engine import Access, Arena, Outcome, scopes
from arena.people.access import Viewer
from arena.rooms.persuasion import Persuasion, PersuasionFigures
from arena.rooms.queries.lines import HeardLine, every_line
from arena.rooms.queries.now import Turnout, turnout

BINS, PITCH, TALLEST = 11, 44, 66
MOST_OPEN_CRUXES = 20


@dataclass(frozen=True)
class ConvictionBar:
    x: int
    y: int
    height: int
    count: int


@dataclass(frozen=True)
class Movement:
    figures: ShiftFigures

    @property
    def ways(self) -> str:
        ways = Counter((after > before) - (after < before) for before, after in self.figures.pairs)
        return f"More convinced: {ways[1]}. Less: {ways[-1]}. Unmoved: {ways[0]}."

    @property
    def charts(self) -> list[tuple[str, str, list[ConvictionBar]]]:
        """Before and after, on one scale, each with its median."""
        low, span = self.figures.low, self.figures.high - self.figures.low
        polls = [
            Counter(round((BINS - 1) * (value - low) / span) for value in poll)
            for poll in zip(*self.figures.pairs, strict=True)
        ]
        most = max(many for poll in polls for many in poll.values())

        def bars(poll: Counter[int]) -> list[ConvictionBar]:
            heights = {n: max(2, round(TALLEST * many / most)) for n, many in sorted(poll.items())}
            return [ConvictionBar(10 + n * PITCH, 90 - h, h, poll[n]) for n, h in heights.items()]

        return list(zip(("Before", "After"), self.figures.medians, map(bars, polls), strict=True))


@dataclass(frozen=True)
class RoomFindings:
    movement: Movement | None
    crux: CruxReport | None
    # By label, of so many who answered.
    marks: dict[str, int]
    markers: int
    most_persuasive: list[tuple[HeardLine, int]]
    turnout: Turnout

    @property
    def whose(self) -> str:
        present, guests = self.turnout.present, self.turnout.guests
        who = "all" if guests == present else guests
        joined = f"{count(present, 'person', 'people')} joined, {who} with no account"
        return f"These are guests’ answers, and nobody verified them. {joined}."


def findings_of(access: Access) -> RoomFindings | None:
    if access.arena.status != Arena.Status.DECIDED:
        return None
    shift, marked = latest_figures(access, Shift), latest_figures(access, Persuasion)
    marks = dict(marked.marks) if isinstance(marked, PersuasionFigures) else {}
    lines = every_line(access)
    return RoomFindings(
        movement=Movement(shift) if isinstance(shift, ShiftFigures) else None,
        crux=crux_report(access),
        marks=marks,
        markers=marked.answered if isinstance(marked, PersuasionFigures) else 0,
        most_persuasive=[(lines[label], many) for label, many in marks.items() if label in lines],
        turnout=turnout(access),
    )


def meetings(viewer: Viewer, lab: int | None = None) -> QuerySet[Arena]:
    """The latest first."""
    held = scopes.visible_arenas(viewer).filter(room__isnull=False)
    return (held.filter(lab=lab) if lab else held).order_by("-pk")


def with_decisions(viewer: Viewer, lab: int | None = None) -> QuerySet[Arena]:
    standing = Outcome.objects.filter(arena=OuterRef("pk"), state__in=Outcome.STANDING)
    standing = standing.exclude(arena__in=scopes.blinded_in(viewer))
    return meetings(viewer, lab).annotate(decision=Subquery(standing.values("decision")[:1]))


def still_open(viewer: Viewer, lab: int | None = None) -> list[OpenCrux]:
    held = meetings(viewer, lab).values_list("pk", flat=True)
    return open_cruxes(viewer, list(held), MOST_OPEN_CRUXES)
