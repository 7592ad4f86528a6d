"""Who may see what. Seeing content and seeing who wrote it are separate questions.

An administrator has no special sight.
"""

from functools import cached_property

from django.db.models import Q, QuerySet

from arena.people.access import Viewer
from arena.people.models import User
from arena.process.access.floor import Floor
from arena.process.facts import KINDS, SeatFact, TurnFact
from arena.process.models import Arena, Contribution, Event, Seat, Stage
from arena.process.procedure import AUDIENCE, Identity, Phase, Reveal


def visible_arenas(viewer: Viewer) -> QuerySet[Arena]:
    """The arenas that the viewer may know of. `Sight.sees_arena` says the same of one."""
    if not isinstance(viewer, User) or not viewer.is_active:
        return Arena.objects.filter(audience=Arena.Audience.PUBLIC)
    seated = viewer.seats.filter(walked_in=False).exclude(state=Seat.State.ENDED).values("arena")
    return Arena.objects.filter(~Q(audience=Arena.Audience.INVITED) | Q(pk__in=seated))


def is_revealed(arena: Arena, stage: Stage) -> bool:
    """Whether a stage's answers are open to everyone who can see the arena."""
    phase = arena.procedure.phase(stage.phase)
    if phase.identity == Identity.AGGREGATE:
        return False
    if phase.reveal == Reveal.AT_OUTCOME:
        return arena.status == Arena.Status.DECIDED
    return phase.reveal == Reveal.AT_ONCE or stage.closed_at is not None


class Sight:
    def __init__(self, viewer: Viewer, arena: Arena, floor: Floor | None = None) -> None:
        self.person = viewer if isinstance(viewer, User) and viewer.is_active else None
        self.arena = arena
        self.procedure = arena.procedure
        self.floor = floor or Floor(arena)

    def is_viewer(self, person: int | None) -> bool:
        return self.person is not None and self.person.pk == person

    @cached_property
    def own_seats(self) -> list[Seat]:
        """The seats that the viewer holds, or is invited to."""
        return [s for s in self.floor.seats if self.is_viewer(s.holder_id) and s.is_current]

    @cached_property
    def presides(self) -> bool:
        return any(s.is_accepted and self.procedure.role(s.role).presides for s in self.own_seats)

    @property
    def sees_arena(self) -> bool:
        if self.arena.audience == Arena.Audience.PUBLIC:
            return True
        if self.arena.audience == Arena.Audience.MEMBERS:
            return self.person is not None
        return any(not seat.walked_in for seat in self.own_seats)

    @property
    def is_spectator(self) -> bool:
        """Whether the viewer sees just what any member of the audience does."""
        return not any(
            seat.role != AUDIENCE or seat.has_spoken
            for seat in self.floor.seats
            if self.is_viewer(seat.holder_id)
        )

    def sees_content(self, contribution: Contribution) -> bool:
        return self.is_viewer(contribution.author_id) or is_revealed(self.arena, contribution.stage)

    def sees_author(self, contribution: Contribution) -> bool:
        """The author's name, and with it the time and order of the answer."""
        phase = self.procedure.phase(contribution.stage.phase)
        return self.is_viewer(contribution.author_id) or not phase.is_anonymous

    def sees_holder(self, role: str, holder: int | None) -> bool:
        return self.presides or self.is_viewer(holder) or not self.procedure.role(role).blind

    def sees_seat(self, seat: Seat) -> bool:
        """Nobody is shown who walked in to answer a poll."""
        if seat.walked_in:
            return self.is_viewer(seat.holder_id)
        return self.sees_holder(seat.role, seat.holder_id)

    def sees_progress(self, phase: Phase, holder: int | None) -> bool:
        """Whether this seat has answered. The presiding officer sees who has, but not what."""
        return self.presides or self.is_viewer(holder) or not phase.is_anonymous

    def sees_event(self, event: Event) -> bool:
        fact, values = KINDS[event.kind], event.values
        if issubclass(fact, SeatFact):
            return self.sees_holder(values["role"], values["person"])
        if not issubclass(fact, TurnFact) or self.is_viewer(values["person"]):
            return True
        stage = next((s for s in self.floor.stages if s.number == values["stage"]), None)
        if stage is None or self.procedure.phase(stage.phase).is_anonymous:
            return self.is_viewer(event.actor_id)
        return "digest" not in values or is_revealed(self.arena, stage)
