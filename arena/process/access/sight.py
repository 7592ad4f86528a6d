"""Who may see what. Seeing content and seeing who wrote it are separate questions.

An administrator has no special sight. What is kept from judges is kept from the signed-out too,
since a judge can sign out.
"""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

from arena.people.models import User
from arena.process.access.footing import Footing
from arena.process.facts import KINDS, Seen, SetAside
from arena.process.fields import Field
from arena.process.fields.attachments import anonymised
from arena.process.fields.screening import Screened
from arena.process.models import (
    Arena,
    Comment,
    Conflict,
    Contribution,
    Event,
    Item,
    Office,
    Outcome,
    Seat,
    Snapshot,
    Stage,
)
from arena.process.procedure import AUDIENCE, Identity, Phase, Reveal, Role


def is_revealed(arena: Arena, stage: Stage) -> bool:
    """Whether the moment has come for a stage's answers to be read."""
    phase = arena.procedure.phase(stage.phase)
    if phase.identity == Identity.AGGREGATE:
        return False
    if phase.reveal == Reveal.AT_CLOSE or stage.extra_place or stage.is_rerun:
        return stage.closed_at is not None
    if phase.reveal == Reveal.ON_RELEASE:
        return stage.released
    return phase.reveal == Reveal.AT_ONCE or arena.decided_at is not None


class Sight(Footing):
    @cached_property
    def is_blinded(self) -> bool:
        """While an extra judge works, only those who were already seated see the judging."""
        seats = [seat for seat in self.floor.seats if seat.role != AUDIENCE]
        extra = [seat for seat in seats if seat.duty == Seat.Duty.EXTRA]
        if self.arena.is_over or not any(s.is_current and not s.has_spoken for s in extra):
            return False
        seated = any(self.is_viewer(seat.holder_id) and seat not in extra for seat in seats)
        return not (seated or self.is_viewer(self.arena.proposer_id))

    @property
    def sees_arena(self) -> bool:
        if self.arena.audience == Arena.Audience.PUBLIC:
            return True
        if self.person and self.person.guest_of:
            return bool(self.own_seats)
        if self.arena.audience == Arena.Audience.MEMBERS:
            return self.person is not None
        if self.is_viewer(self.arena.proposer_id) or any(not s.walked_in for s in self.own_seats):
            return True
        on_offer = (seat for seat in self.floor.seats if seat.state == Seat.State.OPEN)
        return any(seat.group_id in self.own_groups for seat in on_offer) or self.is_officer

    @property
    def is_spectator(self) -> bool:
        """Whether the viewer sees just what any member of the audience does."""
        held = (seat for seat in self.floor.seats if self.is_viewer(seat.meant_for))
        involved = any(seat.role != AUDIENCE or seat.has_spoken for seat in held)
        kept_out = self.barred_items or self.phases_that_would_unmask
        return not (involved or kept_out or self.is_viewer(self.arena.proposer_id))

    @cached_property
    def phases_that_would_unmask(self) -> set[str]:
        """An officer who knows who was recused must not see which pseudonym left the count."""
        if self.person is None or self.presides:
            return set()
        known = [
            case
            for case in self.floor.conflicts
            if case.state == Conflict.State.RECUSED and not case.concerns(self.person)
            if self.handles(case) or any(self.is_viewer(step["by"]) for step in case.trail)
        ]
        roles = {
            seat.role
            for case in known
            for seat in self.floor.seats
            if seat.confidential_after and case.concerns(seat.holder)
            if seat.has_spoken or case.item
        }
        blind = (phase for phase in self.procedure.phases if phase.identity == Identity.BLIND)
        return {phase.key for phase in blind if roles & set(phase.who)}

    @property
    def sees_outcome(self) -> bool:
        """The other items' ranks and averages would betray one that the viewer is recused from."""
        return not (self.is_blinded or self.barred_items)

    @property
    def sees_the_audience(self) -> bool:
        """Signals, and discussion once it has begun, which could sway a judge."""
        if self.arena.decided_at:
            return self.sees_outcome
        return self.person is not None and not (self.judges or self.barred_items)

    def sees_result(self, key: str) -> bool:
        """After a recusal from an item, it is seen only if its rule can leave that out."""
        rule = self.procedure.rule(key)
        if any(place.split(".")[0] in self.phases_that_would_unmask for place in rule.inputs()):
            return False
        only = rule.only
        return not self.is_blinded and (not only or self._is_among(only))

    def is_privy_to(self, phase: Phase) -> bool:
        return not phase.only or self._is_among(phase.only)

    def sees_content(self, contribution: Contribution) -> bool:
        if contribution.item in self.barred_items:
            return False
        if self.is_viewer(contribution.author_id):
            return True
        stage, role = contribution.stage, self.procedure.role(contribution.role)
        phase = self.procedure.phase(stage.phase)
        if self.is_blinded and (role.judges or role.presides):
            return False
        if phase.key in self.phases_that_would_unmask:
            return False
        if phase.tells_owner and stage.closed_at and self._offered(contribution.item):
            return True
        if phase.only and not (self._is_among(phase.only) or self._is_admitted(contribution)):
            return False
        to_release = phase.reveal == Reveal.ON_RELEASE and phase.identity != Identity.AGGREGATE
        early = to_release and self.presides and stage.closed_at is not None
        return early or is_revealed(self.arena, stage)

    def values_of(self, contribution: Contribution) -> dict[str, Any]:
        """Its values without the confidential ones, for a viewer who sees its content."""
        own = self.is_viewer(contribution.author_id)
        readable = self.sees_words(contribution)
        phase = self.procedure.phase(contribution.stage.phase)
        values = self.unbarred(contribution)
        return {
            field.key: values[field.key] if readable else _without_words(values[field.key])
            for field in phase.fields
            if field.key in contribution.values
            and (readable or field.is_score)
            and (own or not field.only or self._is_among(field.only))
            and (own or not self._quotes_withheld(field, contribution.values[field.key]))
        }

    def unbarred(self, contribution: Contribution) -> dict[str, Any]:
        """Without the items from which the viewer is recused, or a file's trace of its author."""
        phase, values = self.procedure.phase(contribution.stage.phase), contribution.values
        if not self.sees_author(contribution):
            values = anonymised(phase.fields, values)
        if not (phase.is_packed and self.barred_items):
            return dict(values)
        tables = (field.key for field in phase.fields if not field.once and field.key in values)
        return dict(values) | {
            key: {n: one for n, one in values[key].items() if int(n) not in self.barred_items}
            for key in tables
        }

    def passed_on(self, screening: Contribution, field: Screened) -> dict[int, list[str]]:
        """By item, the confidential comments of its round that a screening has opened to all."""
        chosen = (
            self.values_of(screening).get(field.key, {}) if self.sees_content(screening) else {}
        )
        phase, key = field.source.split(".")
        comments = {
            answer.voice: answer.values.get(key) or {}
            for answer in (self.floor.answers_in([phase]) if chosen else [])
            if answer.stage.round == screening.stage.round and not self.floor.is_withheld(answer)
        }
        return {
            int(item): sorted(filter(None, (comments.get(v, {}).get(item) for v in voices)))
            for item, voices in chosen.items()
        }

    def _quotes_withheld(self, field: Field, value: Any) -> bool:
        stones = (stone for stone in self.floor.tombstones if not stone.erased)
        return any(s.contribution and s.contribution.key in field.quoted(value) for s in stones)

    def sees_words(self, said: Contribution | Comment) -> bool:
        """What is withheld stays with its author. Its scores still count, and still show."""
        return self.is_viewer(said.author_id) or not self.floor.is_withheld(said)

    def sees_frozen_words(self, snapshot: Snapshot) -> bool:
        """Its sources have the titles that their citers typed."""
        withheld = (stone.contribution for stone in self.floor.tombstones if not stone.erased)
        return not any(said and said.digest in snapshot.contributions for said in withheld)

    def sees_author(self, contribution: Contribution) -> bool:
        """The author's name, and with it the time and order of the answer."""
        identity = self.procedure.phase(contribution.stage.phase).identity
        if identity == Identity.BLIND:
            return self._sees_behind(self.procedure.role(contribution.role), contribution.author_id)
        return identity == Identity.NAMED or self.is_viewer(contribution.author_id)

    def sees_item(self, item: Item) -> bool:
        phases = (phase for phase in self.procedure.phases if phase.offers_items)
        open_to_all = item.state in (Item.State.JUDGED, Item.State.ADMITTED)
        return open_to_all or all(not p.only or self._is_among(p.only) for p in phases)

    def sees_comment(self, comment: Comment) -> bool:
        if comment.about:
            # Whoever answers a request may never have been shown the turn that made it.
            shown = self.sees_content(comment.about) and self.sees_words(comment.about)
            return shown or self.is_viewer(comment.author_id)
        if comment.kind in (Comment.Kind.QUESTION, *Comment.OFFICIAL):
            return True
        free = self.terms.is_open_forum or not comment.during
        return free or self.is_viewer(comment.author_id) or self.sees_the_audience

    def sees_commenter(self, comment: Comment) -> bool:
        if comment.about and comment.kind == Comment.Kind.CORRECTION:
            return self.sees_author(comment.about)
        return not comment.alias or self.presides or self.is_viewer(comment.author_id)

    def sees_holder(self, role: str, holder: int | None) -> bool:
        known = self.procedure.role(role)
        return not known.blind or self._sees_behind(known, holder)

    def sees_seat(self, seat: Seat) -> bool:
        """Nobody is shown who walked in to answer a poll."""
        if seat.walked_in:
            return self.is_viewer(seat.holder_id)
        if seat.role in self.floor.roles_that_lost_a_voice:
            return self.follows(seat)
        return self.sees_holder(seat.role, seat.holder_id)

    def follows(self, seat: Seat) -> bool:
        """Whether the viewer may learn what becomes of it: its turns, a recusal, a replacement."""
        return not seat.confidential_after or self.presides or self.is_viewer(seat.holder_id)

    def knows_seat(self, seat: Seat) -> bool:
        """An officer knows who holds a blind seat, until that could show which answer is theirs."""
        as_officer = not seat.walked_in and self.is_officer
        return self.follows(seat) and (self.sees_seat(seat) or as_officer)

    def handles(self, case: Conflict) -> bool:
        """Whether the viewer reads what the conflict is, and says what should be done."""
        entitled = not case.for_officers or self.holds(Office.Kind.CONFLICT_OFFICER)
        return self.handles_conflicts and entitled and not case.concerns(self.person)

    def sees_progress(self, phase: Phase, holder: int | None) -> bool:
        """Whether this seat has answered. The presiding officer sees who has, but not what."""
        return self.presides or self.is_viewer(holder) or not phase.is_anonymous

    def may_name(self, person: int | None) -> bool:
        """Whether the record may name someone. A proposer may be, or become, a blind party."""
        if person != self.arena.proposer_id or self.presides or self.is_viewer(person):
            return True
        named = (s for s in self.floor.seats if not s.blind and s.accepted_version)
        has_blind_parties = self.procedure.has_blind_parties
        return not has_blind_parties or any(seat.holder_id == person for seat in named)

    def name_of(self, person: User | None) -> str:
        if person is None:
            return "Crux"
        return str(person) if self.may_name(person.pk) else "The proposer"

    def sees_event(self, event: Event) -> bool:
        values = event.values
        if self._would_unmask(event):
            return False
        match KINDS[event.kind].seen:
            case Seen.BY_ALL:
                return True
            case Seen.WITH_THE_OUTCOME:
                return self.sees_outcome
            case Seen.WITH_THE_SEAT:
                return self.sees_holder(values["role"], values["person"]) or self.clerks
            case Seen.WITH_THE_ASSIGNMENTS:
                return self.leads and values["item"] not in self.barred_items
            case Seen.BY_CLERKS:
                return self.clerks
            case Seen.BY_CONFLICT_OFFICERS:
                return any(self.handles(c) for c in self.floor.conflicts if c.key == values["case"])
            case Seen.BY_ITS_ACTOR:
                return self.is_viewer(event.actor_id)
            case Seen.WITH_THE_TURN:
                own = self.is_viewer(values["person"]) or self.is_viewer(event.actor_id)
                return own or self._sees_turn(values)

    def _would_unmask(self, event: Event) -> bool:
        values, since = event.values, self.floor.confidential_roles
        if not since or self.presides or self.is_viewer(values.get("person")):
            return False
        if "digest" in values:  # An answer is seen or not by its own phase's rules.
            return False
        if event.kind == SetAside.kind:
            stages = (stage for stage in self.floor.stages if stage.number == values["stage"])
            return any(stage.phase in self.phases_that_would_unmask for stage in stages)
        seats = (seat for seat in self.floor.seats if seat.key in values.get("seats", ()))
        roles = {values.get("role"), *(seat.role for seat in seats)}
        return any(role in roles and event.sequence > last for role, last in since.items())

    def _sees_turn(self, values: dict[str, Any]) -> bool:
        stage = next((s for s in self.floor.stages if s.number == values["stage"]), None)
        if stage is None:
            return False
        phase = self.procedure.phase(stage.phase)
        if self.barred_items and phase.over in ("each_item", "assigned_items"):
            return False
        if "digest" not in values and self.clerks and AUDIENCE not in phase.who:
            return True
        if phase.is_anonymous or (phase.only and not self._is_among(phase.only)):
            return False
        return "digest" not in values or is_revealed(self.arena, stage)

    def _sees_behind(self, role: Role, holder: int | None) -> bool:
        """The presiding officer knows who holds a blind role, and so do a party's co-authors."""
        together = role.is_party and role in self.own_roles and not role.joins_in
        outcome = self.floor.outcome if role.named_at_last else None
        at_last = outcome is not None and outcome.state == Outcome.State.FINAL
        return self.presides or self.is_viewer(holder) or together or at_last

    def _offered(self, item: int | None) -> bool:
        made = (one.contribution for one in self.floor.exhibits if one.number == item)
        return any(answer and self.is_viewer(answer.author_id) for answer in made)

    def _is_among(self, roles: Iterable[str]) -> bool:
        """A judge does not come by it through some other seat."""
        named = [role for role in self.own_roles if role.key in roles]
        return bool(named) and (not self.judges or any(role.judges for role in named))

    def _is_admitted(self, contribution: Contribution) -> bool:
        admitted = (item for item in self.floor.exhibits if item.state == Item.State.ADMITTED)
        return any(item.contribution_id == contribution.pk for item in admitted)


def _without_words(score: Any) -> Any:
    """A scorecard's lines may each give evidence, which is words like any other."""
    if not isinstance(score, dict):
        return score
    return {key: _without_words(part) for key, part in score.items() if key != "evidence"}
