"""Starting a meeting from a claim or a paper, and seating speakers who have no account."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from django.db import transaction

from arena.base import text
from arena.base.digests import random_key
from arena.base.markdown_export import escaped
from arena.base.refusals import Invalid
from arena.engine import AUDIENCE, Access, Arena, Seat, acting, installed, seating, spec
from arena.evidence import identifiers, library, lookups
from arena.evidence.source_cache import DraftSourceCache
from arena.people.access import in_good_standing
from arena.people.actions import create_guest
from arena.people.models import User
from arena.rooms import timetable
from arena.rooms.access import in_a_room
from arena.rooms.models import RoomGuest
from arena.setup.actions.proposing import ArenaProposal, propose

USUAL_MECHANISM, USUAL_MINUTES = "journal_club", 45
NO_TITLE = "That paper could not be looked up just now. State its main claim, and it can start."


@dataclass(frozen=True, kw_only=True)
class MeetingPlan:
    claim: str = ""
    # A DOI, a PMID or the like.
    paper: str = ""
    minutes: int = USUAL_MINUTES
    # By role: the names of people who need have no account. A seat that must be filled always is.
    speakers: Mapping[str, Sequence[str]] = field(default_factory=dict)
    audience: str = Arena.Audience.INVITED
    lab: int | None = None
    mechanism: str = USUAL_MECHANISM
    notice: str = ""
    request_key: str = field(default_factory=random_key)


def start(*, actor: User, plan: MeetingPlan) -> Arena:
    mechanism = installed.mechanism(plan.mechanism)
    if not mechanism.procedure.in_room:
        raise Invalid("mechanism", f"{mechanism.procedure.label} is not held in a room.")
    seconds = timetable.laid_out(mechanism.procedure, plan.minutes)
    claim, background = _subject(in_good_standing(actor), plan)
    proposal = ArenaProposal(
        question=claim,
        background=background,
        audience=plan.audience,
        lab=spec.LabTerms(id=plan.lab) if plan.lab else None,
        seconds=seconds,
        notice=plan.notice,
        request_key=plan.request_key,
    )
    with transaction.atomic():
        arena, _ = propose(actor=actor, mechanism=mechanism, proposal=proposal)
        if not arena.room.guests.exists():  # Or it was sent twice.
            _seat_speakers(actor, arena, plan.speakers)
    return arena


def _subject(actor: User, plan: MeetingPlan) -> tuple[str, str]:
    """An identifier that is typed as the claim is taken for the paper."""
    claim, paper = text.one_line(plan.claim), text.one_line(plan.paper)
    if not paper and claim and not identifiers.without_mentions(claim).strip(" .:()"):
        claim, paper = "", claim
    if not paper:
        missing = "Give a claim, or a paper’s DOI."
        return text.checked(claim, field="claim", most=spec.MOST_QUESTION, missing=missing), ""
    found = identifiers.find_in_entry(text.checked(paper, field="paper", most=500))
    if len(found) != 1:
        raise Invalid("paper", "Give one DOI or PMID, such as 10.1056/NEJMoa2212948.")
    library.ask([ref := found[0].ref], person=actor)
    if not claim:
        lookups.wait_for([ref])
    entry = DraftSourceCache(actor).entry(ref)
    title = entry.work.title.rstrip(".") if entry else ""
    if not (claim or title):
        raise Invalid("claim", NO_TITLE)
    claim = claim or f"The main finding of “{text.shorten(title, 400)}” holds"
    named = " ".join(filter(None, [title and f"{escaped(title)},", found[0].label]))
    return text.checked(claim, field="claim", most=spec.MOST_QUESTION), f"The paper: {named}"


def _seat_speakers(actor: User, arena: Arena, named: Mapping[str, Sequence[str]]) -> None:
    roles = {role.key: role for role in arena.procedure.roles if not role.presides}
    if unknown := named.keys() - roles.keys():
        raise Invalid("speakers", f"There is no speaker called {text.listing(sorted(unknown))}.")
    for key, role in roles.items():
        names = [name for name in named.get(key, ()) if name.strip()]
        for name in [*names, *[f"The {role.label}"] * (role.seats.min - len(names))]:
            add_speaker(actor=actor, arena=arena, role=key, name=name)


def add_speaker(*, actor: User, arena: Arena, role: str, name: str) -> Seat:
    with acting(actor, arena) as access:
        in_a_room(access).require(access.permissions.why_not_keep_time())
        name = text.checked(text.one_line(name), field="name", most=120, missing="Give their name.")
        guest = create_guest(arena=arena.pk, name=name, address="")
        RoomGuest.objects.create(room_id=arena.pk, account=guest)
        seat = seating.place(access.arena, _free_seat(access, role), guest)
        seating.refresh_turns(access.arena, seat, with_time=False)
        return seat


def _free_seat(access: Access, role: str) -> Seat:
    if role == AUDIENCE:
        raise Invalid("role", "The audience joins by the room’s code.")
    for seat in access.state.working_seats(role):
        if seat.state == Seat.State.OPEN:
            return seat
    access.require(access.seats.why_not_add(role))
    return seating.new_seat(access.arena, access.procedure.role(role))
