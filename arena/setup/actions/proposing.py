"""Proposing an arena, amending its terms, and opening it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from django.db import transaction

from arena.base import text
from arena.base.digests import random_key
from arena.base.refusals import Blocked, Invalid, Refusal
from arena.base.text import reason_given
from arena.people.access import in_good_standing, labs_of
from arena.people.actions import IssuedLink
from arena.people.models import User
from arena.process import facts, hooks, reactions, subjects
from arena.process.access import Access
from arena.process.actions import drawing, seating, versions
from arena.process.actions.acting import acting
from arena.process.actions.progress import begin, settle
from arena.process.actions.record import record
from arena.process.actions.seating import Occupant
from arena.process.models import Arena, Mechanism, Seat, Version
from arena.process.queries import readiness
from arena.process.queries.installed import starting_terms
from arena.spec import AUDIENCE, LabTerms, Role, Terms
from arena.spec.comparing import differences
from arena.spec.tailoring import Changes, blinded, changed

CONVENED = "Only the Senate convenes this. Make a proposal on its page."


@dataclass(frozen=True, kw_only=True)
class ArenaProposal(Changes):
    """Whatever is left out is as the mechanism has it. Seats that nobody is named for are open."""

    seats: Mapping[str, Sequence[Occupant]] = field(default_factory=dict)
    format: str | None = None
    blinding: str | None = None
    notice: str = ""
    # Why it should go ahead despite any warnings.
    override: str = ""
    request_key: str = field(default_factory=random_key)


def drawn_up(mechanism: Mechanism, proposal: ArenaProposal, like: Terms | None = None) -> Terms:
    """A clone starts from another arena's terms, under today's policies."""
    terms = starting_terms(mechanism, proposal.format if like is None else None)
    if like:
        today = {
            name: getattr(terms, name) for name in ("spread_limit", "payout_limit", "policies")
        }
        terms = like.model_copy(update=today)
    procedure = blinded(terms.procedure, proposal.blinding)
    terms = terms.model_copy(update={"procedure": procedure, "notice": proposal.notice})
    named = (one.person for group in proposal.seats.values() for one in group if one.person)
    seated = [person.provider for person in named if person.provider]
    agreed = terms.providers if proposal.providers is None else proposal.providers
    working = (name for work in hooks.awaited_in(procedure) for name in work.providers())
    return changed(terms, replace(proposal, providers=[*agreed, *seated, *working]))


@transaction.atomic
def propose(
    *, actor: User, mechanism: Mechanism, proposal: ArenaProposal, like: Terms | None = None
) -> tuple[Arena, list[IssuedLink]]:
    """The proposer presides, unless they name someone else."""
    User.objects.select_for_update().get(pk=in_good_standing(actor).pk)  # One of theirs at a time.
    if mechanism.procedure.convened:
        raise Refusal("convened", CONVENED)
    if sent := Arena.objects.filter(proposer=actor, request_key=proposal.request_key).first():
        return sent, []
    terms = _with_lab(actor, drawn_up(mechanism, proposal, like), None)
    _check_links(actor, terms, like)
    arena = Arena(mechanism=mechanism, proposer=actor, request_key=proposal.request_key)
    arena.adopt(terms)
    arena.save()
    versions.add_version(actor, arena, terms, reason="")
    drawing.commit(arena)
    reactions.tell(arena, reactions.PublicViewChanged())
    links = _seat_everyone(actor, arena, proposal)
    if proposal.override.strip():
        _override(actor, Access(actor, arena), proposal.override)
    settle(arena)
    return arena, links


def amend(*, actor: User, arena: Arena, changes: Changes, reason: str, version: int) -> Version:
    """`version` is the latest that the actor had seen. Proposing a change is accepting it."""
    with acting(actor, arena) as access:
        access.require(access.lifecycle.why_not_amend())
        arena = access.arena
        seating.require_latest(arena, version)
        latest = arena.versions.get(number=arena.latest_version).terms
        terms = _with_lab(actor, changed(latest, changes), latest.lab)
        _check_links(actor, terms, latest)
        if not differences(latest, terms):
            raise Refusal("unchanged", "That changes nothing.")
        access.require(versions.why_too_late(arena, terms))
        reason = reason_given(reason, missing="Say why it should change.")
        if arena.pending_version:
            versions.drop(arena, "A later amendment takes its place.", by=actor)
        amendment = versions.add_version(actor, arena, terms, reason)
        arena.pending_version = amendment.number
        arena.save(update_fields=["pending_version"])
        _accept_for_own_seats(actor, access)
        return amendment


def accept_amendment(*, actor: User, arena: Arena, version: int) -> None:
    with acting(actor, arena) as access:
        access.require(access.permissions.why_not_act())
        seating.require_latest(access.arena, version)
        if not any(role.key != AUDIENCE for role in access.member.own_roles):
            raise Refusal("not-seated", "Only those who hold a seat accept the rules.")
        _accept_for_own_seats(actor, access)


def drop_amendment(*, actor: User, arena: Arena, reason: str) -> None:
    with acting(actor, arena) as access:
        access.require(access.lifecycle.why_not_amend())
        if access.arena.pending_version is None:
            raise Refusal("no-amendment", "No amendment is waiting.")
        versions.drop(access.arena, reason_given(reason, missing="Give a reason."), by=actor)


def open_arena(*, actor: User, arena: Arena, override: str = "") -> None:
    """Refused for whatever blocks it, and for a warning unless a reason overrides that."""
    with acting(actor, arena) as access:
        access.require(access.lifecycle.why_not_open())
        if missing := hooks.missing_to_open(access.arena, run_by=actor):
            raise Blocked("gate", " ".join(missing))
        found = readiness.concerns(access)
        if blocking := [concern.message for concern in found if concern.blocks]:
            raise Refusal("not-ready", " ".join(blocking))
        if found and not override.strip():
            message = " ".join(concern.message for concern in found)
            raise Refusal("warned", message, {"override": f"{message} Say why it should open."})
        _override(actor, access, override)
        begin(access.arena, by=actor)


def _with_lab(actor: User, terms: Terms, before: LabTerms | None) -> Terms:
    """Only its members give a lab work."""
    if terms.lab is None:
        return terms
    if before and before.id == terms.lab.id:
        return terms.model_copy(update={"lab": before})
    lab = next((lab for lab in labs_of(actor) if lab.pk == terms.lab.id), None)
    if lab is None:
        raise Invalid("lab", "That is no lab of which you are a member.")
    return terms.model_copy(update={"lab": LabTerms(id=lab.pk, name=lab.name)})


def _check_links(actor: User, terms: Terms, before: Terms | None) -> None:
    """Only a new one is checked, since whoever made an old one could see it."""
    for link in terms.procedure.links:
        given = terms.links.get(link.key)
        is_new = not before or given != before.links.get(link.key)
        if given and given.ref and is_new and not subjects.linkable(actor, link, given.ref):
            raise Invalid(f"links.{link.key}", f"That is no {link.label.lower()} that you may see.")
    kinds = terms.procedure.items.picks if terms.procedure.items else ()
    for number, ref in terms.picked.items():
        is_new = not before or ref not in before.picked.values()
        if is_new and not subjects.pickable(actor, kinds, ref):
            raise Invalid("items", f"Item {number} stands for nothing that you may see.")


def _override(actor: User, access: Access, reason: str) -> None:
    codes = [concern.code for concern in readiness.concerns(access) if not concern.blocks]
    if codes:
        access.arena.overridden = [*access.arena.overridden, *codes]
        access.arena.save(update_fields=["overridden"])
        record(access.arena, facts.Overridden(reason_given(reason), text.listing(codes)), by=actor)


def _accept_for_own_seats(actor: User, access: Access) -> None:
    for seat in access.member.own_seats:
        behind = seat.accepted_version != access.arena.latest_version
        if seat.is_accepted and seat.role != AUDIENCE and behind:
            seating.accept_terms(actor, access.arena, seat)


def _seat_everyone(actor: User, arena: Arena, proposal: ArenaProposal) -> list[IssuedLink]:
    procedure = arena.procedure
    if unknown := proposal.seats.keys() - {role.key for role in procedure.roles}:
        raise Invalid("seats", f"There is no role called {text.listing(sorted(unknown))}.")
    links = []
    for role in sorted(procedure.roles, key=lambda role: not role.presides):
        named = proposal.seats.get(role.key) or ([Occupant(actor)] if role.presides else [])
        try:
            links += _seat_role(actor, arena, role, named)
        except Refusal as refusal:
            fields = {f"seats.{role.key}": refusal.message}
            raise Refusal(refusal.code, refusal.message, fields) from refusal
    return links


def _seat_role(
    actor: User, arena: Arena, role: Role, named: Sequence[Occupant]
) -> list[IssuedLink]:
    regular = sum(not occupant.alternate for occupant in named)
    if max(regular, len(named) - regular) > role.seats.max:
        raise Refusal("full", f"{role.label} has {text.count(role.seats.max, 'seat')} at most.")
    occupants = [*named, *[Occupant()] * (0 if role.by_list else role.seats.min - regular)]
    links = []
    # The proposer's own seat comes first, since a blind author may name co-authors.
    for occupant in sorted(occupants, key=lambda occupant: occupant.person != actor):
        access = Access(actor, arena)
        if occupant.alternate:
            access.require(access.seats.why_not_add(role.key, Seat.Duty.ALTERNATE))
        if occupant.by_link or occupant.person not in (None, actor):
            access.require(access.seats.why_not_fill(role))
        duty = Seat.Duty.ALTERNATE if occupant.alternate else Seat.Duty.REGULAR
        if issued := seating.fill(actor, arena, seating.new_seat(arena, role, duty), occupant):
            links.append(issued)
    return links
