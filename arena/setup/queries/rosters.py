"""Lists of people to invite: what would become of each row."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from django.core.exceptions import ValidationError
from django.core.validators import validate_email

from arena.base import text
from arena.base.refusals import Refusal
from arena.people.models import Link, User
from arena.people.queries import further_addresses, owners_of, unused_links
from arena.process.access import Access
from arena.process.access.scopes import may_invite_members
from arena.process.models import Seat
from arena.setup.queries.roster_files import RosterRow
from arena.spec import AUDIENCE, Role

MOST_GROUP = 120
ALTERNATE = re.compile(r"\W*\balternate\b\W*", re.IGNORECASE)


@dataclass(frozen=True)
class RosterVerdict:
    entry: RosterRow
    kind: Literal["invite", "duplicate", "already", "title", "fault"]
    words: str
    role: Role | None = None
    duty: str = Seat.Duty.REGULAR

    @property
    def place(self) -> tuple[str, str]:
        return self.role.key if self.role else "", self.duty


def for_the_site(actor: User, entries: Sequence[RosterRow]) -> list[RosterVerdict]:
    if not may_invite_members(actor):
        raise Refusal("not-administrator", "This is for administrators and the site’s clerks.")
    links = unused_links().filter(purpose=Link.Purpose.INVITATION)
    waiting = set(links.values_list("email", flat=True))
    # Only an administrator reads members' addresses, here as in the directory.
    members = owners_of(entry.email for entry in entries) if actor.is_superuser else {}

    def judged(verdict: RosterVerdict) -> RosterVerdict:
        if (email := verdict.entry.email) in members or email in waiting:
            words = "Already a member." if email in members else "Already invited."
            return replace(verdict, kind="already", words=words)
        return replace(verdict, words="Gets a link.")

    return [judged(v) if v.kind == "invite" else v for v in _sifted(entries)]


def for_this_arena(access: Access, entries: Sequence[RosterRow], role: str) -> list[RosterVerdict]:
    """A verdict never depends on whether an address has an account."""
    access.require(access.permissions.why_not_clerk())
    seats = [seat for seat in access.state.seats if seat.is_current and not seat.walked_in]
    taken = Counter((s.role, s.duty) for s in seats if s.state != Seat.State.OPEN or s.group_id)
    followed = [seat for seat in seats if access.identities.follows(seat)]
    there = {address: seat for seat in followed for address in _addresses_of(seat)}
    sitting = {seat.holder_id: seat for seat in followed if seat.is_accepted and seat.holder_id}
    for row in further_addresses().filter(user__in=sitting):
        there[row.email] = sitting[row.user_id]

    def judged(verdict: RosterVerdict) -> RosterVerdict:
        verdict = _with_role(access, verdict, role)
        if verdict.role is None:
            return verdict
        known, label = verdict.role, verdict.role.label
        if (seat := there.get(verdict.entry.email)) and known.key in (seat.role, AUDIENCE):
            held = access.procedure.role(seat.role).label
            return replace(verdict, kind="already", words=f"Already here, as {held}.")
        refusal = access.seats.why_not_add(known.key, verdict.duty)
        if taken[verdict.place] >= known.seats.max:
            refusal = Refusal("full", f"{label} has {text.count(known.seats.max, 'seat')} at most.")
        elif refusal and refusal.code == "full":
            refusal = access.seats.why_not_fill(known)  # One of its seats is open.
        if seat and seat.is_accepted and seat.holder and not refusal:
            wanted = Seat(arena=access.arena, role=known.key, duty=verdict.duty)
            refusal = access.seats.why_not_seat(seat.holder, wanted)
        if refusal:
            return replace(verdict, kind="fault", words=refusal.message)
        taken[verdict.place] += 1
        spare = " (alternate)" if verdict.duty == Seat.Duty.ALTERNATE else ""
        group = f", in the group {verdict.entry.group}" if verdict.entry.group else ""
        return replace(verdict, words=f"Gets a link as {label}{spare}{group}.")

    return [judged(v) if v.kind == "invite" else v for v in _sifted(entries)]


def _addresses_of(seat: Seat) -> Iterator[str]:
    """The one that it was offered to, and that of someone who has chosen to sit here."""
    if seat.link and (seat.is_accepted or not seat.link.ended):
        yield seat.link.email
    if seat.is_accepted and seat.holder and not seat.holder.must_confirm_address:
        yield seat.holder.address


def _with_role(access: Access, verdict: RosterVerdict, usual: str) -> RosterVerdict:
    roles = [*access.procedure.roles, access.procedure.role(AUDIENCE)]
    written, spare = ALTERNATE.subn("", verdict.entry.role[:200])
    wanted = (written or usual).casefold()
    role = next((r for r in roles if wanted in (r.key, r.label.casefold())), None)
    if role is None:
        known = text.listing((role.label for role in roles), "or")
        return replace(verdict, kind="fault", words=f"“{wanted}” is not a role. Use {known}.")
    return replace(verdict, role=role, duty=Seat.Duty.ALTERNATE if spare else Seat.Duty.REGULAR)


def _sifted(entries: Sequence[RosterRow]) -> Iterator[RosterVerdict]:
    firsts: dict[str, RosterRow] = {}
    for entry in entries:
        first = firsts.setdefault(entry.email, entry)
        if entry.is_title:
            yield RosterVerdict(entry, "title", "It has no address, so it is taken as a title.")
        elif not _is_email(entry.email):
            what = f"“{text.shorten(entry.email)}” is not" if entry.email else "It lacks"
            yield RosterVerdict(entry, "fault", f"{what} an email address.")
        elif len(entry.group) > MOST_GROUP:
            yield RosterVerdict(
                entry, "fault", f"A group’s name can be {MOST_GROUP} characters long."
            )
        elif first is entry:
            yield RosterVerdict(entry, "invite", "")
        elif entry.role and entry.role.casefold() != first.role.casefold():
            yield RosterVerdict(entry, "fault", f"Row {first.line} gives them another role.")
        elif entry.group and entry.group.casefold() != first.group.casefold():
            yield RosterVerdict(entry, "fault", f"Row {first.line} puts them in another group.")
        else:
            yield RosterVerdict(entry, "duplicate", f"Repeats row {first.line}.")


def _is_email(address: str) -> bool:
    try:
        validate_email(address)
    except ValidationError:
        return False
    return len(address) <= 254
