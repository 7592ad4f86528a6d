"""Who may sit where, and who may say so."""

from collections.abc import Callable
from functools import cached_property

from arena.base.hooks import Hook
from arena.base.refusals import NotFound, Refusal
from arena.people.models import User
from arena.process.access.part import Part
from arena.process.models import Arena, Office, Seat, Turn
from arena.spec import AUDIENCE, Role

# Each says whether the agent in a seat has stopped, and will not answer unless someone mends it.
STOPPED_AGENTS = Hook[Callable[[Seat], bool]]()


class SeatPermissions(Part):
    def must_disclose(self, seat: Seat) -> bool:
        return self.procedure.role(seat.role).judges and not self.terms.is_open_forum

    def why_fixed(self, seat: Seat) -> Refusal | None:
        """Those who are appointed to decide leave only by recusal. Witnesses come and go."""
        role = self.procedure.role(seat.role)
        if role.joins_in and seat.pk:
            # Where it is secret whether they have given anything, the refusal must not say.
            unsaid = (
                self.procedure.phase(role.joins_in).is_secret and seat not in self.member.own_seats
            )
            given = seat.turns.filter(contributions__isnull=False)
            if seat.is_accepted if unsaid else given.exists():
                message = "Whatever was given from this seat stands, and so does the seat."
                return Refusal("joined", message)
        if seat.duty == Seat.Duty.READER:
            return Refusal("convened", "They were let in to read what they must rule on.")
        return (
            self.access.permissions.why_convened()
            if role.judges or role.is_party or role.presides
            else None
        )

    def why_drawn(self, role: str) -> Refusal | None:
        draw = self.procedure.draw
        if draw and draw.role == role and self.state.stages:
            return Refusal(
                "drawn", "These seats were drawn by lot. Only an alternate can take one."
            )
        return None

    def why_not_claim(self, seat: Seat) -> Refusal | None:
        if (
            refusal := self.access.permissions.why_not_write()
            if seat.role == AUDIENCE
            else self.access.permissions.why_not_act()
        ):
            return refusal
        assert self.person is not None
        if not self.member.is_viewer(seat.meant_for):
            if refusal := self.why_fixed(seat):
                return refusal
            if seat.state != Seat.State.OPEN:
                return Refusal("seat-taken", "Someone else has this seat.")
            if self.procedure.role(seat.role).presides and self.state.stages:
                return Refusal("not-in-group", "A clerk must offer this seat to someone.")
            if seat.group_id and seat.group_id not in self.member.own_groups:
                return Refusal("not-in-group", f"This seat is for a member of {seat.group}.")
        return self.why_not_seat(self.person, seat)

    def why_not_join(self, role: Role) -> Refusal | None:
        """Taking a seat in a role that is open to anyone, by answering."""
        if refusal := self.access.permissions.why_not_act():
            return refusal
        assert self.person is not None
        if self.person.guest_of:
            return Refusal("guest", "This takes an account.")
        if len(self.state.working_seats(role.key)) >= role.seats.max:
            return Refusal("full", f"There is no room for another {role.label}.")
        return self.why_not_seat(self.person, Seat(role=role.key))

    def why_not_seat(self, person: User, seat: Seat) -> Refusal | None:
        """Whether this person's other seats rule this one out, as far as the viewer knows them.

        A refusal would betray the others. So the offer is made, and its acceptance is refused.
        """
        role = self.procedure.role(seat.role)
        who = "You are" if self.member.is_viewer(person.pk) else f"{person} is"
        offered = seat.state == Seat.State.INVITED
        if (
            self.member.is_viewer(person.pk)
            and self.member.is_officer
            and self.procedure.has_secrets
            and not role.joins_in
            and not (self.member.manages or offered)
        ):
            return Refusal("own-case", "You are an officer here, so someone else must seat you.")
        if person.is_agent and (barred := self.terms.why_no_agent(role)):
            return Refusal("no-agents", barred)
        if person.provider and person.provider not in self.terms.providers:
            unsaid = f"The rules do not say that content goes to {person.provider}"
            return Refusal("provider", f"{unsaid}. Amend them before seating {person}.")
        if self.state.is_recused(person) and self.access.identities.knows_all_seats_of(person):
            return Refusal("recused", f"{who} recused here.")
        if self.state.has_left_lab(person):
            return Refusal("left-lab", f"{who} no longer in this lab, so its work is closed.")
        if seat.duty == Seat.Duty.EXTRA and person.principal == self.arena.proposer.principal:
            return Refusal("not-blind", f"{who} already involved here, and so not blind.")
        if role.blind and role.judges and person.pk == self.arena.proposer_id:
            return Refusal(
                "blind", f"{who} the proposer, and so cannot be an unnamed {role.label}."
            )
        for other in self.access.identities.known_seats_of(person):
            if other.pk != seat.pk and seat.duty == Seat.Duty.EXTRA:
                return Refusal("not-blind", f"{who} already involved here, and so not blind.")
            # Leaving a seat does not undo having spoken from it, or what could be seen from it.
            sat = other.has_spoken if self.terms.is_casual else other.accepted_version
            if (
                other.pk == seat.pk
                or (other.walked_in and other.role == AUDIENCE)
                or other.duty == Seat.Duty.READER
                or not (other.is_current or sat)
            ):
                continue
            kin = "" if other.holder == person else ", as an owner and their agents count as one"
            if reason := self._clash(role, other):
                return Refusal(reason[0], f"{who} {reason[1]}{kin}.")
        return None

    def _clash(self, role: Role, other: Seat) -> tuple[str, str] | None:
        held = self.procedure.role(other.role)
        both = f"the {held.label} here, and so cannot also be the {role.label}"
        if held == role:
            again = other.is_current or (other.has_spoken and not self.terms.is_casual)
            return ("seated", f"already seated as {role.label}") if again else None
        if held.excludes(role):
            return "party-and-judge", both
        if held.stays_apart_from(role):
            return "apart", both
        for phase in self.procedure.phases:
            privy = [one.key in phase.only for one in (role, held)]
            if privy[0] != privy[1] and (held if privy[0] else role).judges:
                return "seen", both
        if AUDIENCE not in (role.key, held.key) and (role.blind or held.blind):
            return "blind", both
        # Before it opens, this is a finding of the readiness check.
        opened = self.arena.status != Arena.Status.GATHERING
        if opened and self.terms.is_high_stakes and role.power and held.power:
            return "powers", both
        return None

    @cached_property
    def _has_unknown_seats(self) -> bool:
        held = (seat for seat in self.state.seats if seat.holder_id and seat.role != AUDIENCE)
        return not all(seat.walked_in or self.access.identities.knows_seat(seat) for seat in held)

    def why_not_fill(self, role: Role) -> Refusal | None:
        """Whoever chooses a blind judge knows who they are."""
        chair = self.procedure.presiding_role.label.lower()
        # Anyone else would learn whose the next pseudonym is, or who has no need of a seat.
        if self._has_unknown_seats and (
            not self.member.clerks or role.key in self.state.confidential_roles
        ):
            return Refusal(
                "blind", f"Blind seats are filled, so only the {chair} changes seats now."
            )
        if role.blind and not (
            self.member.clerks or role in self.member.own_roles or role.key == AUDIENCE
        ):
            return Refusal("blind", f"Only the {chair} can choose who is {role.label}.")
        return None

    def why_not_add(self, role: str, duty: str = Seat.Duty.REGULAR) -> Refusal | None:
        """Guests can still be invited to read an arena that is over."""
        guest = self.member.clerks and role == AUDIENCE
        may = self.access.permissions
        if refusal := may.why_not_write() if guest else may.why_not_manage():
            return refusal
        if role not in (AUDIENCE, *(known.key for known in self.procedure.roles)):
            return Refusal("invalid", "There is no such role here.")
        known = self.procedure.role(role)
        if refusal := self.why_fixed(Seat(role=role)) or self.why_drawn(role):
            return refusal
        if duty == Seat.Duty.ALTERNATE and (not known.judges or self.terms.is_casual):
            return Refusal("invalid", "Only a panel of judges has alternates.")
        if self.arena.decided_at and not guest:
            return Refusal("over", "The judging is over.")
        seats = [s for s in self.state.seats if (s.role, s.duty) == (role, duty) and s.is_current]
        if sum(not seat.walked_in for seat in seats) >= known.seats.max:
            return Refusal("full", f"There is no room for another {known.label}.")
        return self.why_not_fill(known)

    def why_not_reseat(self, seat: Seat) -> Refusal | None:
        """Swapping an opponent out would be a way of skipping them without their consent."""
        role = self.procedure.role(seat.role)
        guest = self.member.clerks and role.key == AUDIENCE
        may = self.access.permissions
        if refusal := may.why_not_write() if guest else may.why_not_manage():
            return refusal
        if refusal := self.why_fixed(seat):
            return refusal
        gathering = self.arena.status == Arena.Status.GATHERING
        if role.presides and not gathering and seat.is_accepted:
            return Refusal("presiding", f"Once it has opened, the {role.label.lower()} stays.")
        if role.presides and seat.is_accepted and not self.member.manages:
            return Refusal("presiding", f"Only the proposer can replace the {role.label.lower()}.")
        if gathering or not self._is_protected(seat) or _is_absent(seat):
            return self.why_not_fill(role)
        return Refusal(
            "needs-consent",
            "You are not neutral here, so you can swap this seat only once its holder has left or "
            "let a deadline pass.",
        )

    def why_not_reissue(self, seat: Seat) -> Refusal | None:
        if refusal := self.access.permissions.why_not_manage():
            return refusal
        if not self.access.identities.knows_seat(seat):
            return NotFound()
        if not (seat.is_accepted and seat.link and seat.holder and seat.holder.guest_of):
            return Refusal("invalid", "Only a guest who has claimed their link can need a new one.")
        return None

    def why_not_appoint(self, kind: str = Office.Kind.CLERK) -> Refusal | None:
        """To an office in this arena. An officer sees who is blind, so no party chooses one."""
        if refusal := self.access.permissions.why_not_write():
            return refusal
        assert self.person is not None
        if self.state.is_involved(self.person):
            return Refusal("own-case", "You take part here, so you cannot choose its officers.")
        if self.person.is_superuser:
            return None
        if kind != Office.Kind.CLERK:  # The other officers are a check on the presiding officer.
            return Refusal("not-administrator", "Only an administrator fills or ends that office.")
        return self.access.permissions.why_not_preside()

    def needs_consent_to_skip(self, turn: Turn) -> bool:
        return self._is_protected(turn.seat) and not turn.overdue

    def _is_protected(self, seat: Seat) -> bool:
        someone_else = seat.is_accepted and not self.member.is_viewer(seat.holder_id)
        others = (s.holder for s in self.state.seats if s.holder and s.is_current)
        # Someone who is alone with the site's agents can wrong nobody.
        is_alone = all(one.provider or self.member.is_viewer(one.pk) for one in others)
        is_opposed = self.member.argues and someone_else and seat.role != AUDIENCE
        return is_opposed and not is_alone and not _has_stopped(seat)


def _has_stopped(seat: Seat) -> bool:
    """Such an agent could neither agree to be skipped, nor be wronged by it."""
    if not (seat.holder and seat.holder.is_agent):
        return False
    return not seat.holder.is_active or any(says(seat) for says in STOPPED_AGENTS)


def _is_absent(seat: Seat) -> bool:
    """Whether the holder has let a deadline pass, and answered nothing since."""
    for turn in seat.turns.order_by("-pk"):
        if turn.is_answered:
            return False
        if turn.overdue or turn.state == Turn.State.MISSED:
            return True
    return False
