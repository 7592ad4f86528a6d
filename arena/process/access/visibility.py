"""What the viewer may read. Who wrote it is a separate question: see `identities`.

An administrator sees nothing special. What is kept from judges is kept from the signed-out too,
since a judge can sign out.
"""

from collections.abc import Hashable
from functools import cached_property
from typing import Any

from arena.process.access.part import Part
from arena.process.models import Arena, Comment, Conflict, Contribution, Item, Seat, Snapshot, Stage
from arena.spec import AUDIENCE, Identity, Phase, Reveal
from arena.spec.fields import Field
from arena.spec.fields.argument import joined, point_in
from arena.spec.fields.attachments import anonymised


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


class Visibility(Part):
    @property
    def key(self) -> Hashable:
        """Viewers with equal keys read the same of an arena, so long as nothing happens in it."""
        member = self.member
        seated = any(member.is_viewer(seat.meant_for) for seat in self.state.seats)
        # Anyone may have asked a question, and what is withheld stays with its author. The owner
        # of an agent that judges has no seat, but has an order of their own for what is shuffled.
        is_apart = seated or member.judges or self.arena.has_tombstones or not self.is_spectator
        return (
            self.person and (self.person.pk, self.person.is_suspended) if is_apart else None,
            frozenset(member.barred_items),
            frozenset(self.phases_that_would_unmask),
            self.is_blinded,
        )

    @cached_property
    def is_blinded(self) -> bool:
        """While an extra judge works, only those who were already seated see the judging."""
        seats = [seat for seat in self.state.seats if seat.role != AUDIENCE]
        extra = [seat for seat in seats if seat.duty == Seat.Duty.EXTRA]
        if self.arena.is_over or not any(s.is_current and not s.has_spoken for s in extra):
            return False
        seated = any(self.member.is_viewer(seat.holder_id) and seat not in extra for seat in seats)
        return not (seated or self.member.is_viewer(self.arena.proposer_id))

    @property
    def sees_arena(self) -> bool:
        if self.arena.audience == Arena.Audience.PUBLIC:
            return True
        if self.person and self.person.guest_of:
            return bool(self.state.seats_held_by(self.person))
        if self.arena.audience == Arena.Audience.MEMBERS:
            return self.person is not None
        if self.state.is_in_lab(self.person):
            return True
        if self.member.is_viewer(self.arena.proposer_id) or any(
            not s.walked_in for s in self.member.own_seats
        ):
            return True
        on_offer = (seat for seat in self.state.seats if seat.state == Seat.State.OPEN)
        return (
            any(seat.group_id in self.member.own_groups for seat in on_offer)
            or self.member.is_officer
        )

    @property
    def is_spectator(self) -> bool:
        """Whether the viewer sees just what any member of the audience does."""
        held = (seat for seat in self.state.seats if self.member.is_viewer(seat.meant_for))
        involved = any(seat.role != AUDIENCE or seat.has_spoken for seat in held)
        kept_out = self.member.barred_items or self.phases_that_would_unmask
        return not (involved or kept_out or self.member.is_viewer(self.arena.proposer_id))

    @cached_property
    def phases_that_would_unmask(self) -> set[str]:
        """An officer who knows who was recused must not see which pseudonym left the count."""
        if self.person is None or self.member.presides:
            return set()
        known = [
            case
            for case in self.state.conflicts
            if case.state == Conflict.State.RECUSED and not case.concerns(self.person)
            if self.member.handles(case)
            or any(self.member.is_viewer(step["by"]) for step in case.trail)
        ]
        roles = {
            seat.role
            for case in known
            for seat in self.state.seats
            if seat.confidential_after and case.concerns(seat.holder)
            if seat.has_spoken or case.item
        }
        blind = (phase for phase in self.procedure.phases if phase.identity == Identity.BLIND)
        return {phase.key for phase in blind if roles & set(phase.who)}

    @property
    def sees_outcome(self) -> bool:
        """The other items' ranks and averages would betray one that the viewer is recused from."""
        return not (self.is_blinded or self.member.barred_items)

    @property
    def sees_the_audience(self) -> bool:
        """Signals, and discussion once it has begun, which could sway a judge."""
        if self.arena.decided_at:
            return self.sees_outcome
        return self.person is not None and not (self.member.judges or self.member.barred_items)

    def sees_result(self, key: str) -> bool:
        """After a recusal from an item, it is seen only if its rule can leave that out."""
        rule = self.procedure.rule(key)
        if any(place.split(".")[0] in self.phases_that_would_unmask for place in rule.inputs()):
            return False
        only = rule.only
        return not self.is_blinded and (not only or self.member.is_among(only))

    def is_privy_to(self, phase: Phase) -> bool:
        return not phase.only or self.member.is_among(phase.only)

    def sees_content(self, contribution: Contribution) -> bool:
        if contribution.item in self.member.barred_items:
            return False
        if self.member.is_viewer(contribution.author_id):
            return True
        stage, role = contribution.stage, self.procedure.role(contribution.role)
        phase = self.procedure.phase(stage.phase)
        if self.is_blinded and (role.judges or role.presides):
            return False
        if phase.key in self.phases_that_would_unmask:
            return False
        if phase.tells_owner and stage.closed_at and self._offered(contribution.item):
            return True
        if phase.only and not (self.member.is_among(phase.only) or self._is_admitted(contribution)):
            return False
        to_release = phase.reveal == Reveal.ON_RELEASE and phase.identity != Identity.AGGREGATE
        early = to_release and self.member.presides and stage.closed_at is not None
        return early or is_revealed(self.arena, stage)

    def is_sealed(self, contribution: Contribution) -> bool:
        """From others, whether or not the viewer may read it."""
        return not is_revealed(self.arena, contribution.stage)

    def fields_of(self, contribution: Contribution) -> list[Field]:
        """Those that a viewer who sees its content may read. No text is needed to tell."""
        own, readable = self.member.is_viewer(contribution.author_id), self.sees_words(contribution)
        return [
            field
            for field in self.procedure.phase(contribution.stage.phase).fields
            if readable or field.is_score
            if own or not field.only or self.member.is_among(field.only)
        ]

    def values_of(self, contribution: Contribution) -> dict[str, Any]:
        fields = self.procedure.phase(contribution.stage.phase).fields
        return joined(fields, self.parts_of(contribution), self.unseen_points(contribution))

    def unseen_points(self, contribution: Contribution) -> set[str]:
        own = self.member.is_viewer(contribution.author_id)
        return set() if own else self.state.withheld_points(contribution)

    def parts_of(self, contribution: Contribution) -> dict[str, Any]:
        """The same as it is sealed, with each point apart."""
        own, readable = self.member.is_viewer(contribution.author_id), self.sees_words(contribution)
        values, unseen = self._unbarred(contribution), self.unseen_points(contribution)
        points = {
            name: value
            for name, value in values.items()
            if readable and point_in(name) and point_in(name) not in unseen
        }
        return points | {
            field.key: values[field.key] if readable else _without_words(values[field.key])
            for field in self.fields_of(contribution)
            if field.key in contribution.values
            if own or not self._quotes_withheld(field, contribution.values[field.key])
        }

    def unbarred(self, contribution: Contribution) -> dict[str, Any]:
        """Without the items from which the viewer is recused, or a file's trace of its author."""
        fields = self.procedure.phase(contribution.stage.phase).fields
        return joined(fields, self._unbarred(contribution))

    def _unbarred(self, contribution: Contribution) -> dict[str, Any]:
        phase, values = self.procedure.phase(contribution.stage.phase), contribution.values
        if not self.access.identities.sees_author(contribution):
            values = anonymised(phase.fields, values)
        if not (phase.is_packed and self.member.barred_items):
            return dict(values)
        tables = (field.key for field in phase.fields if not field.once and field.key in values)
        return dict(values) | {
            key: {
                n: one for n, one in values[key].items() if int(n) not in self.member.barred_items
            }
            for key in tables
        }

    def _quotes_withheld(self, field: Field, value: Any) -> bool:
        stones = (stone for stone in self.state.tombstones if not stone.erased)
        return any(s.contribution and s.contribution.key in field.quoted(value) for s in stones)

    def sees_words(self, said: Contribution | Comment) -> bool:
        """What is withheld stays with its author. Its scores still count, and still show."""
        return self.member.is_viewer(said.author_id) or not self.state.is_withheld(said)

    def sees_frozen_words(self, snapshot: Snapshot) -> bool:
        """Its sources have the titles that their citers typed."""
        withheld = (s.contribution for s in self.state.tombstones if not (s.erased or s.point))
        return not any(said and said.digest in snapshot.contributions for said in withheld)

    def sees_item(self, item: Item) -> bool:
        phases = (phase for phase in self.procedure.phases if phase.offers_items)
        open_to_all = item.state in (Item.State.JUDGED, Item.State.ADMITTED)
        return open_to_all or all(not p.only or self.member.is_among(p.only) for p in phases)

    def sees_comment(self, comment: Comment) -> bool:
        if comment.about:
            # Whoever answers a request may never have been shown the turn that made it.
            shown = self.sees_content(comment.about) and self.sees_words(comment.about)
            return shown or self.member.is_viewer(comment.author_id)
        if comment.kind in (Comment.Kind.QUESTION, *Comment.OFFICIAL) or comment.thread:
            return True
        free = self.terms.is_open_forum or not comment.during
        return free or self.member.is_viewer(comment.author_id) or self.sees_the_audience

    def _offered(self, item: int | None) -> bool:
        made = (one.contribution for one in self.state.exhibits if one.number == item)
        return any(answer and self.member.is_viewer(answer.author_id) for answer in made)

    def _is_admitted(self, contribution: Contribution) -> bool:
        admitted = (item for item in self.state.exhibits if item.state == Item.State.ADMITTED)
        return any(item.contribution_id == contribution.pk for item in admitted)


def _without_words(score: Any) -> Any:
    """A scorecard's lines may each give evidence, which is words like any other."""
    if not isinstance(score, dict):
        return score
    return {key: _without_words(part) for key, part in score.items() if key != "evidence"}
