"""The whole policy, for one viewer in one arena, as parts that each answer one question."""

from django.contrib.auth.models import AnonymousUser

from arena.base.refusals import NotFound, Refusal
from arena.people.access import Viewer
from arena.people.models import User
from arena.process.access.comments import CommentPermissions
from arena.process.access.conflicts import ConflictPermissions
from arena.process.access.events import EventVisibility
from arena.process.access.identities import Identities
from arena.process.access.items import ItemPermissions
from arena.process.access.lifecycle import LifecyclePermissions
from arena.process.access.membership import Membership
from arena.process.access.outcomes import OutcomePermissions
from arena.process.access.permissions import Permissions
from arena.process.access.seats import SeatPermissions
from arena.process.access.turns import TurnPermissions
from arena.process.access.visibility import Visibility
from arena.process.models import Arena
from arena.process.state import ArenaState


class Access:
    def __init__(self, viewer: Viewer, arena: Arena, state: ArenaState | None = None) -> None:
        self.arena, self.terms, self.procedure = arena, arena.terms, arena.procedure
        # Who they are here.
        self.member = Membership(viewer, state or ArenaState(arena))
        # What they may know.
        self.visibility = Visibility(self)
        self.identities = Identities(self)
        self.events = EventVisibility(self)
        # What they may do.
        self.permissions = Permissions(self)
        self.seats = SeatPermissions(self)
        self.turns = TurnPermissions(self)
        self.comments = CommentPermissions(self)
        self.lifecycle = LifecyclePermissions(self)
        self.outcomes = OutcomePermissions(self)
        self.conflicts = ConflictPermissions(self)
        self.items = ItemPermissions(self)

    @property
    def state(self) -> ArenaState:
        """Unredacted."""
        return self.member.state

    @property
    def person(self) -> User | None:
        return self.member.person

    def over(self, state: ArenaState) -> "Access":
        """The same viewer's, to another reading of this arena."""
        viewer = self.member.account or AnonymousUser()
        return self if state is self.state else Access(viewer, self.arena, state)

    @staticmethod
    def require(refusal: Refusal | None) -> None:
        if refusal:
            raise refusal

    def require_entry(self) -> None:
        """An arena that the viewer may not see does not exist."""
        if not self.visibility.sees_arena:
            raise self.permissions.why_shut_out() or NotFound
