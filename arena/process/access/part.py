"""What each part of the policy starts from."""

from typing import TYPE_CHECKING

from arena.people.models import User
from arena.process.state import ArenaState

if TYPE_CHECKING:
    from arena.process.access.policy import Access


class Part:
    def __init__(self, access: "Access") -> None:
        self.access, self.member = access, access.member
        self.arena, self.terms, self.procedure = access.arena, access.terms, access.procedure

    @property
    def state(self) -> ArenaState:
        return self.member.state

    @property
    def person(self) -> User | None:
        return self.member.person
