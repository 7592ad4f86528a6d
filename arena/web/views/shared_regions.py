"""The regions of an arena's page that have no forms. Viewers who see the same share them."""

from functools import cached_property

from arena.process.access import Access
from arena.process.models import Seat
from arena.reading.outcome_status import outcome_status, preparations, progress_of
from arena.spec import AUDIENCE
from arena.web.queries.viewer_tasks import ViewerTasks, viewer_tasks
from arena.web.views.blocks import LIVE_BLOCKS, Regions, fingerprint
from arena.web.views.drawing import Drawing, drawing_for


class SharedRegions:
    def __init__(self, access: Access) -> None:
        self.access = access

    @cached_property
    def regions(self) -> Regions:
        drawn = self._drawn.regions  # First, since it spares the rest from reading closed stages.
        live = [block.rendered() for blocks_of in LIVE_BLOCKS for block in blocks_of(self.access)]
        return {**drawn, "boards": live}

    @cached_property
    def viewer_tasks(self) -> ViewerTasks:
        return viewer_tasks(self.access)

    @cached_property
    def own_revision(self) -> str:
        """Changes when the viewer's forms and controls do. All spectators share one."""
        access, arena = self.access, self.access.arena
        shared = [str(arena.status), arena.archived_at, arena.latest_version, self._drawn.standings]
        if not access.visibility.is_spectator:
            return fingerprint(
                [shared, self.viewer_tasks, outcome_status(access), preparations(access)]
            )
        stage = access.state.stage
        open_seats = [seat.key for seat in access.state.seats if seat.state == Seat.State.OPEN]
        deadline = stage and _concerns_the_audience(access) and (stage.number, stage.due_at)
        return fingerprint([shared, deadline, open_seats, progress_of(access)])

    @cached_property
    def cursor(self) -> str:
        """Names what the viewer sees. Unlike a sequence number, it says nothing of the rest."""
        revisions = [block.revision for blocks in self.regions.values() for block in blocks]
        return fingerprint([revisions, self.own_revision])

    @cached_property
    def _drawn(self) -> Drawing:
        return drawing_for(self.access)


def _concerns_the_audience(access: Access) -> bool:
    """Otherwise a turn changes no spectator's own regions, and none need fetch them."""
    state, procedure = access.state, access.procedure
    if access.arena.parent_url or procedure.is_itemised or access.arena.decided_at:
        return True
    writable = (phase for phase in state.upcoming if phase.takes_writing)
    phases = filter(None, (state.phase, *writable))
    return any(AUDIENCE in phase.who or procedure.joined_in(phase) for phase in phases)
