"""Whose names the viewer may know: of an answer's author, or a seat's holder."""

from arena.people.models import User
from arena.process.access.part import Part
from arena.process.models import Comment, Contribution, Outcome, Seat
from arena.spec import AUDIENCE, Identity, Phase, Role


class Identities(Part):
    def sees_author(self, contribution: Contribution) -> bool:
        """The author's name, and with it the time and order of the answer."""
        identity = self.procedure.phase(contribution.stage.phase).identity
        if identity == Identity.BLIND:
            return self._sees_behind(self.procedure.role(contribution.role), contribution.author_id)
        return identity == Identity.NAMED or self.member.is_viewer(contribution.author_id)

    def sees_commenter(self, comment: Comment) -> bool:
        if comment.about and comment.kind == Comment.Kind.CORRECTION:
            return self.sees_author(comment.about)
        return not comment.alias or self.member.presides or self.member.is_viewer(comment.author_id)

    def sees_holder(self, role: str, holder: int | None) -> bool:
        known = self.procedure.role(role)
        return not known.blind or self._sees_behind(known, holder)

    def sees_seat(self, seat: Seat) -> bool:
        """Nobody is shown who walked in to answer a poll."""
        if seat.walked_in:
            return self.member.is_viewer(seat.holder_id)
        if seat.role in self.state.roles_that_lost_a_voice:
            return self.follows(seat)
        return self.sees_holder(seat.role, seat.holder_id)

    def follows(self, seat: Seat) -> bool:
        """Whether the viewer may learn what becomes of it: its turns, a recusal, a replacement."""
        return (
            not seat.confidential_after
            or self.member.presides
            or self.member.is_viewer(seat.holder_id)
        )

    def knows_seat(self, seat: Seat) -> bool:
        """An officer knows who holds a blind seat, until that could show which answer is theirs."""
        as_officer = not seat.walked_in and self.member.is_officer
        return self.follows(seat) and (self.sees_seat(seat) or as_officer)

    def known_seats_of(self, person: User) -> list[Seat]:
        """People know their own seats, and those of their owner and their agents."""
        own = self.member.account is not None and self.member.account.principal == person.principal
        return [seat for seat in self.state.seats_of(person) if own or self.knows_seat(seat)]

    def knows_all_seats_of(self, person: User) -> bool:
        unknown = set(self.state.seats_of(person)) - set(self.known_seats_of(person))
        return all(seat.role == AUDIENCE for seat in unknown)

    def sees_progress(self, phase: Phase, holder: int | None) -> bool:
        """Whether this seat has answered. The presiding officer sees who has, but not what."""
        return self.member.presides or self.member.is_viewer(holder) or not phase.is_anonymous

    def may_name(self, person: int | None) -> bool:
        """Whether the record may name someone. A proposer may be, or become, a blind party."""
        if (
            person != self.arena.proposer_id
            or self.member.presides
            or self.member.is_viewer(person)
        ):
            return True
        named = (s for s in self.state.seats if not s.blind and s.accepted_version)
        has_blind_parties = self.procedure.has_blind_parties
        return not has_blind_parties or any(seat.holder_id == person for seat in named)

    def name_of(self, person: User | None) -> str:
        if person is None:
            return "Crux"
        return str(person) if self.may_name(person.pk) else "The proposer"

    def _sees_behind(self, role: Role, holder: int | None) -> bool:
        """The presiding officer knows who holds a blind role, and so do a party's co-authors."""
        together = role.is_party and role in self.member.own_roles and not role.joins_in
        outcome = self.state.outcome if role.named_at_last else None
        at_last = outcome is not None and outcome.state == Outcome.State.FINAL
        return self.member.presides or self.member.is_viewer(holder) or together or at_last
