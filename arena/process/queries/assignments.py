"""Who reviews which item: what is dealt, what is lacking, and why."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from random import Random

from arena.base.digests import digest
from arena.base.text import count
from arena.methods import allocation
from arena.process.access import Access, ArenaState
from arena.process.models import Seat, Turn
from arena.spec import Phase
from arena.spec.current_items import itemised
from arena.spec.fields.choice import Choice
from arena.spec.rules import Answer

# Far less than any step in fit, so that it only settles what would be a tie.
CHANCE = 1e-4


@dataclass(frozen=True)
class AssignedReview:
    seat: str
    holder: str
    fit: str
    done: bool


@dataclass(frozen=True)
class AssignedItem:
    item: int
    text: str
    reviews: list[AssignedReview]
    lacking: str


@dataclass(frozen=True)
class Assignments:
    items: list[AssignedItem]
    # Each reviewer's seat, name and number of items.
    loads: list[tuple[str, str, int]]


def to_deal(state: ArenaState, phase: Phase) -> list[tuple[Seat, int | None]]:
    """The pairs that it takes to give each item its reviewers. Those already dealt stay."""
    seats = {seat.place: seat for seat in state.asked_in(phase)}
    held = state.assignments(phase)
    if phase.assign is None:
        return [(seats[turn.seat.place], turn.item) for turn in held if turn.seat.place in seats]
    have = Counter(turn.item for turn in held)
    wanted = {item: phase.assign.per_item - have[item] for item in state.asked_about(phase)}
    if not any(many > 0 for many in wanted.values()):
        return []
    fits, random = _fits(state, phase), Random(digest([state.arena.blinding_seed, "assign"]))
    had = {(turn.seat.place, turn.item) for turn in state.turns}
    accepted = {seat.holder_id: place for place, seat in seats.items() if seat.is_accepted}
    places = [place for place, seat in seats.items() if seat.is_accepted]

    def fit(place: int, item: int) -> float | None:
        if (place, item) in had or state.is_recused(seats[place].holder, item):
            return None
        return fits.get((seats[place].holder_id, item), (0.5, ""))[0] + CHANCE * random.random()

    loads = Counter(turn.seat.place for turn in held)
    if len(places) * sum(many > 0 for many in wanted.values()) > allocation.MOST_PAIRS:
        declared = defaultdict(list)
        for person, item in (pair for pair in fits if pair[0] in accepted):
            declared[item or 0].append(accepted[person])
        pairs = allocation.in_batches(wanted, places, fit, declared, loads)
    else:
        every = ((p, item) for p in places for item in wanted)
        allowed = {pair: found for pair in every if (found := fit(*pair)) is not None}
        pairs = allocation.balanced(wanted, allowed, loads)
    return [(seats[place], item) for place, item in sorted(pairs, key=lambda pair: pair[1])]


def shortages(state: ArenaState, phase: Phase) -> dict[int, str]:
    """Why each item that lacks reviewers does."""
    wanted = phase.assign.per_item if phase.assign else 0
    have = Counter(turn.item for turn in state.assignments(phase))
    seats = [seat for seat in state.asked_in(phase) if seat.is_accepted]

    def why(item: int) -> str:
        conflicted = sum(state.is_recused(seat.holder, item) for seat in seats)
        excused = len(seats) - conflicted - have[item]
        return (
            f"It needs {wanted} and has {have[item]}. Of {count(len(seats), 'reviewer')}, "
            f"{conflicted} declared a conflict"
            + (f", and {excused} had it taken off them." if excused > 0 else ".")
        )

    return {item: why(item) for item in state.asked_about(phase) if have[item] < wanted}


def assignments(access: Access) -> Assignments | None:
    """An item that the viewer is recused from is left out, of the loads too."""
    state = access.state
    access.require(access.items.why_no_assignments())
    opened = {stage.phase for stage in state.stages}
    phase = next((p for p in access.procedure.phases if p.assign and p.key in opened), None)
    if phase is None:
        return None
    turns = [
        turn for turn in state.assignments(phase) if turn.item not in access.member.barred_items
    ]
    lacking = shortages(state, phase) if state.phase == phase else {}
    told = (
        phase.assign and phase.assign.fit and access.procedure.phase(phase.assign.fit.split(".")[0])
    )
    fits = _fits(state, phase) if told and access.visibility.is_privy_to(told) else {}

    def review(turn: Turn) -> AssignedReview:
        _, fit = fits.get((turn.seat.holder_id, turn.item), (0, ""))
        return AssignedReview(
            turn.seat.key, str(turn.seat.holder or "Empty seat"), fit, turn.is_answered
        )

    reviews = defaultdict(list)
    for turn in turns:
        reviews[turn.item].append(review(turn))
    items = (n for n in state.asked_about(phase) if n not in access.member.barred_items)
    loads = Counter(turn.seat_id for turn in turns)
    seats = [seat for role in phase.who for seat in state.working_seats(role) if seat.is_accepted]
    return Assignments(
        [AssignedItem(n, state.titles[n], reviews[n], lacking.get(n, "")) for n in items],
        [(seat.key, str(seat.holder), loads[seat.pk]) for seat in seats],
    )


def _fits(
    state: ArenaState, phase: Phase
) -> dict[tuple[int | None, int | None], tuple[float, str]]:
    """By person and item: from 0 to 1, and in words."""
    place = (phase.assign and phase.assign.fit) or ""
    field = state.procedure.places.get(place)
    if not isinstance(field, Choice):
        return {}
    options, source = list(field.labels), place.partition(".")[0]
    given = (
        Answer(source, 1, c.item, str(c.author_id), c.values) for c in state.answers_in([source])
    )
    return {
        (int(answer.voice), answer.item): (
            options.index(chosen) / (len(options) - 1),
            field.labels[chosen],
        )
        for answer in itemised(state.procedure, given)
        if (chosen := answer.values.get(field.key))
    }
