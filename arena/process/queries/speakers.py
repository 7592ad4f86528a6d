"""The seats that make points and reply. Each has a letter, with which its points' labels begin."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, count
from string import ascii_uppercase, digits

from arena.process.models import Seat
from arena.process.state import ArenaState
from arena.spec.fields.argument import point_in
from arena.spec.roles import Role

# Q is for the audience's questions, and C for cruxes.
LETTERS = [letter for letter in ascii_uppercase if letter not in "QC"]


@dataclass(frozen=True)
class Speaker:
    """Whoever takes the seat over takes over its points too."""

    letter: str
    role: Role
    seat: Seat

    @property
    def name(self) -> str:
        return self.role.label if self.role.seats.max == 1 else f"{self.role.label} {self.letter}"


def speakers(state: ArenaState) -> dict[str, Speaker]:
    """A role with one seat has its initial. Other seats have the first letters that are free."""
    replies = state.procedure.replies
    roles = {key: state.procedure.role(key) for key in (replies.who if replies else ())}
    single = (key for key in reversed(roles) if roles[key].seats.max == 1)
    owners = {key[0].upper(): key for key in single if key[0].upper() in LETTERS}
    initials = {key: letter for letter, key in owners.items()}
    spare = [letter for letter in LETTERS if letter not in owners]
    free = chain(spare, (first + second for first in LETTERS for second in LETTERS))
    # They are in the order of their places, and a later holder of a place comes after.
    seats = {seat.place: seat for seat in state.seats if seat.role in roles}
    found = {}
    for seat in seats.values():
        letter = initials.pop(seat.role, None) or next(free)
        found[letter] = Speaker(letter, roles[seat.role], seat)
    return found


def next_labels(state: ArenaState, seat: Seat) -> Iterator[str]:
    """A speaker's points are numbered on through all their turns."""
    letter = next(one.letter for one in speakers(state).values() if one.seat.place == seat.place)
    sealed = state.arena.contributions.filter(role=seat.role).values_list("digests", flat=True)
    labels = {point_in(name) for names in sealed for name in names}
    used = sum(label.rstrip(digits) == letter for label in labels)
    yield from (f"{letter}{number}" for number in count(used + 1))
