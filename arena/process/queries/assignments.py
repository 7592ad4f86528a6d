"""Who reviews which item: what is dealt, what is lacking, and why."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from random import Random

from arena.base.digests import digest
from arena.base.long_work import computed
from arena.base.text import count
from arena.methods import allocation
from arena.process import asking
from arena.process.access import Access, ArenaState
from arena.process.models import Conflict, Seat, Turn
from arena.spec import Phase, Procedure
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


@dataclass(frozen=True)
class _ToShare:
    """All that an assignment follows from. A reviewer is known by their seat's place."""

    # By item: how many more reviewers it needs.
    wanted: dict[int, int]
    # Each place, with the id of whoever holds it.
    holders: list[tuple[int, int | None]]
    # Pairs of place and item that cannot be dealt. With no item, the place can have none.
    barred: set[tuple[int, int | None]]
    loads: Counter[int]
    declarations: list[Answer]
    seed: str


def to_deal(state: ArenaState, phase: Phase) -> list[tuple[Seat, int | None]]:
    """The pairs that it takes to give each item its reviewers. Those already dealt stay."""
    seats = {seat.place: seat for seat in asking.asked_in(state, phase)}
    held = state.assignments(phase)
    if phase.assign is None:
        return [(seats[turn.seat.place], turn.item) for turn in held if turn.seat.place in seats]
    have = Counter(turn.item for turn in held)
    wanted = {item: phase.assign.per_item - have[item] for item in state.asked_about(phase)}
    if not any(many > 0 for many in wanted.values()):
        return []
    accepted = {place: seat for place, seat in seats.items() if seat.is_accepted}
    recusals = {
        (place, case.item)
        for place, seat in accepted.items()
        for case in state.cases_of(seat.holder)
        if case.state == Conflict.State.RECUSED
    }
    to_share = _ToShare(
        wanted=wanted,
        holders=[(place, seat.holder_id) for place, seat in accepted.items()],
        barred=recusals | {(turn.seat.place, turn.item) for turn in state.turns},
        loads=Counter(turn.seat.place for turn in held),
        declarations=_declarations(state, phase),
        seed=digest([state.arena.blinding_seed, "assign"]),
    )
    pairs = computed(("assignment", phase.key), _shared_out, state.procedure, phase, to_share)
    return [(seats[place], item) for place, item in pairs]


def _shared_out(procedure: Procedure, phase: Phase, given: _ToShare) -> list[tuple[int, int]]:
    """Pairs of place and item, in the order of the items."""
    fits, random = _fits(procedure, phase, given.declarations), Random(given.seed)
    wanted, holders = given.wanted, dict(given.holders)
    accepted, places = {holder: place for place, holder in given.holders}, list(holders)

    def fit(place: int, item: int) -> float | None:
        if (place, item) in given.barred or (place, None) in given.barred:
            return None
        return fits.get((holders[place], item), (0.5, ""))[0] + CHANCE * random.random()

    if len(places) * sum(many > 0 for many in wanted.values()) > allocation.MOST_PAIRS:
        declared = defaultdict(list)
        for person, item in (pair for pair in fits if pair[0] in accepted):
            declared[item or 0].append(accepted[person])
        pairs = allocation.in_batches(wanted, places, fit, declared, given.loads)
    else:
        every = ((p, item) for p in places for item in wanted)
        allowed = {pair: found for pair in every if (found := fit(*pair)) is not None}
        pairs = allocation.balanced(wanted, allowed, given.loads)
    return sorted(pairs, key=lambda pair: pair[1])


def shortages(state: ArenaState, phase: Phase) -> dict[int, str]:
    """Why each item that lacks reviewers does."""
    wanted = phase.assign.per_item if phase.assign else 0
    have = Counter(turn.item for turn in state.assignments(phase))
    seats = [seat for seat in asking.asked_in(state, phase) if seat.is_accepted]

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
    is_told = told and access.visibility.is_privy_to(told)
    fits = _fits(state.procedure, phase, _declarations(state, phase) if is_told else [])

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


def _declarations(state: ArenaState, phase: Phase) -> list[Answer]:
    """The answers that say how well items fit people. Each voice is its author's id."""
    if not (phase.assign and phase.assign.fit):
        return []
    source = phase.assign.fit.partition(".")[0]
    given = state.answers_in([source])
    return [Answer(source, 1, c.item, str(c.author_id), c.values) for c in given]


def _fits(
    procedure: Procedure, phase: Phase, declarations: list[Answer]
) -> dict[tuple[int | None, int | None], tuple[float, str]]:
    """By person and item: from 0 to 1, and in words."""
    field = procedure.places.get((phase.assign and phase.assign.fit) or "")
    if not isinstance(field, Choice):
        return {}
    options = list(field.labels)
    return {
        (int(answer.voice), answer.item): (
            options.index(chosen) / (len(options) - 1),
            field.labels[chosen],
        )
        for answer in itemised(procedure, declarations)
        if (chosen := answer.values.get(field.key))
    }
