"""Whether an arena is fit to open."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations

from django.db.models import QuerySet

from arena.base.text import count, listing
from arena.people.models import User
from arena.process import hooks
from arena.process.access import Access, visible_arenas
from arena.process.models import Arena, Seat
from arena.spec import AUDIENCE, Terms
from arena.spec.rules.base import SMALLEST_GROUP

FILLER = re.compile(
    r"an?|about|and|anything|are|be|can|do|does|for|general|good|how|in|is|it|of|on|or|our|should"
    r"|some|something|stuff|that|the|things?|this|to|we|what|why"
)
FEWEST_WORDS = 2
# Scripts that are written without spaces.
UNSPACED = re.compile(r"[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]{2}")
ACTIVITY = re.compile(
    r"\b(number of (posts|comments|words|turns|citations|replies)"
    r"|(word|post|comment|citation) count"
    r"|(posting|comment|forum) (activity|volume|frequency)|engagement|participation|verbosity)\b"
    r"|^(activity|length|volume|effort|comments|posts)$",
    re.IGNORECASE,
)
# The share of their words that two questions must have in common to count as one.
ALIKE = 0.8


@dataclass(frozen=True)
class Concern:
    code: str
    message: str
    blocks: bool = True


def concerns(access: Access) -> list[Concern]:
    """For those who manage the arena. A seat is named only as far as the viewer may know it."""
    arena = access.arena
    others = visible_arenas(arena.proposer).filter(pk__lt=arena.pk)
    if access.person and access.person != arena.proposer:
        others = others.filter(pk__in=visible_arenas(access.person))
    doubts = [*warnings(access.terms, others), *_small_groups(access)]
    warned = (doubt for doubt in doubts if doubt.code not in arena.overridden)
    gated = (Concern("gate", missing) for missing in hooks.missing_to_open(arena))
    return [*blockers(access.terms), *_seat_blockers(access), *gated, *warned]


def needs_an_opener(terms: Terms) -> bool:
    """A casual arena needs no one to open it, unless a room must first fill."""
    return terms.procedure.in_room or not terms.is_casual


def opens_by_itself(arena: Arena) -> bool:
    unfilled = arena.seats.filter(state__in=[Seat.State.OPEN, Seat.State.INVITED])
    if needs_an_opener(arena.terms) or unfilled.exclude(role=AUDIENCE).exists():
        return False
    return not concerns(Access(arena.proposer, arena))


def warnings_for(proposer: User, terms: Terms, request_key: str) -> list[Concern]:
    """A form that was sent twice is no duplicate of itself."""
    others = visible_arenas(proposer).exclude(proposer=proposer, request_key=request_key)
    return list(warnings(terms, others))


def blockers(terms: Terms) -> Iterator[Concern]:
    if not terms.outcome_plan and not terms.is_casual:
        yield Concern("no-plan", "There is no plan for what will be done with the outcome.")
    for rule in terms.procedure.results.values():
        yield from (Concern("settings", lacks) for lacks in rule.unready())
    for link in terms.procedure.links:
        if link.required and not terms.listed_links[link.label]:
            yield Concern("settings", f"Link its {link.label.lower()}, or say why there is none.")
    pays = terms.stakes.irreversible or terms.procedure.spends
    if pays and not terms.appeal_hours:
        yield Concern("no-appeal", "The stakes cannot be undone, and there is no time to appeal.")


def warnings(terms: Terms, others: QuerySet[Arena]) -> Iterator[Concern]:
    words = _words(terms.question)
    if len(words) < FEWEST_WORDS and not terms.refs:
        yield Concern("vague", "The subject may be too vague to judge.", blocks=False)
    if busy := [f"“{d.label}”" for d in terms.procedure.rubric if ACTIVITY.search(d.label)]:
        yield Concern("activity", f"The rubric rewards activity: {listing(busy)}.", blocks=False)
    active = (
        others.filter(parent_url="")
        .exclude(status__in=Arena.OVER)
        .values_list("question", flat=True)
    )
    for question in active:
        theirs = _words(question)
        if words and len(words & theirs) >= ALIKE * len(words | theirs):
            yield Concern("duplicate", f"“{question}” is already under way.", blocks=False)
            break


def _words(text: str) -> set[str]:
    words = {*re.findall(r"\w+", text.casefold()), *UNSPACED.findall(text)}
    return {word for word in words if not FILLER.fullmatch(word)}


def _small_groups(access: Access) -> Iterator[Concern]:
    """Merging them protects their members, and makes a rule over groups harder to meet."""
    if not any(rule.is_by_group for rule in access.procedure.results.values()):
        return
    seats = (
        seat for seat in access.state.seats if seat.is_current and access.identities.sees_seat(seat)
    )
    sizes = Counter(s.stratum for s in seats if access.procedure.role(s.role).by_list)
    if small := [name or "those in no group" for name, n in sizes.items() if n < SMALLEST_GROUP]:
        message = (
            f"With fewer than {SMALLEST_GROUP}, {listing(small)} will count with another group, "
            "and a statement then reaches consensus only if all of those agree."
        )
        yield Concern("small-groups", message, blocks=False)
    elif set(sizes) == {""}:
        yield Concern("no-groups", "The rule is within every group, and nobody is in one.")


def _too_few(access: Access) -> Iterator[Concern]:
    draw = access.procedure.draw
    for role in access.procedure.roles:
        is_drawn = draw is not None and draw.role == role.key
        least = max(role.seats.min, draw.size if draw and is_drawn else 0)
        accepted = sum(seat.is_accepted for seat in access.state.working_seats(role.key))
        if (role.by_list or is_drawn) and accepted < least:
            yield Concern(
                "too-few", f"{role.label}: {accepted} accepted so far, and it takes {least}."
            )


def _seat_blockers(access: Access) -> Iterable[Concern]:
    arena, role = access.arena, access.procedure.role
    seats = [seat for seat in access.state.seats if seat.is_current and seat.role != AUDIENCE]
    found = []
    if arena.pending_version:
        message = f"Version {arena.pending_version} of the rules is not yet accepted by everyone."
        found.append(Concern("amendment", message))
    awaited = (s for s in seats if not (role(s.role).by_list or role(s.role).joins_in))
    waiting = [seat for seat in awaited if not seat.is_accepted]
    found += _too_few(access)
    if not access.terms.is_casual and waiting:
        roles = listing(dict.fromkeys(role(seat.role).label for seat in waiting))
        found.append(Concern("seats", f"{count(len(waiting), 'seat')} not yet accepted: {roles}."))
    for seat in seats:
        label = role(seat.role).label
        who = f"{seat.holder} ({label})" if access.member.presides and seat.holder else f"A {label}"
        theirs = (
            c for c in access.state.conflicts if c.concerns(seat.holder) or c.seat_id == seat.pk
        )
        if any(case.blocks for case in theirs):
            found.append(Concern("conflict", f"{who} has a possible conflict that is not settled."))
        elif seat.is_accepted and access.seats.must_disclose(seat) and not seat.declared:
            message = f"{who} has not said whether they have a conflict."
            found.append(Concern("undisclosed", message))
    powerful = [(s.holder, role(s.role)) for s in seats if s.holder and role(s.role).power]
    for (one, first), (other, second) in combinations(powerful, 2):
        if access.terms.is_high_stakes and one.principal == other.principal and first != second:
            message = f"At high stakes, {first.label} and {second.label} must be different people."
            found.append(Concern("powers", message))
    return dict.fromkeys(found)
