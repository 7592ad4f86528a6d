"""Who should see what, worked out from the mechanism file and never by the access policy."""

from functools import cached_property


class Secrets:
    def __init__(self, rehearsal, officer):
        self.officer, self.in_lab = officer, getattr(rehearsal, "in_lab", [])
        self.arena, self.chair = rehearsal.arena, rehearsal.chair
        self.procedure = self.arena.procedure
        self.roles = {person: role for role, group in rehearsal.cast.items() for person in group}
        self.roles[self.chair] = self.procedure.presiding_role.key
        self.answers = list(self.arena.contributions.select_related("stage", "author"))
        self.answered = {answer.stage.phase for answer in self.answers}
        self.closed = list(self.arena.stages.exclude(closed_at=None))
        self.exhibits = dict(self.arena.items.values_list("contribution", "number"))
        self.stage = self.arena.stages.filter(closed_at=None).first()
        self.turns = list(self.stage.turns.select_related("seat")) if self.stage else []
        drafts = self.arena.editions.filter(phase=self.stage.phase) if self.stage else []
        self.joint_drafts = [draft.values for draft in drafts]

    @cached_property
    def waits_for_several(self):
        """Whether the open phase will still be open after the next answer."""
        owing = {turn.seat_id for turn in self.turns if turn.is_open}
        return len(owing) > 1 and self.procedure.phase(self.stage.phase).needs == "each"

    def is_asked(self, viewer):
        """Whether they may yet answer in the open phase."""
        phase = self.procedure.phase(self.stage.phase)
        owing = {turn.seat.holder_id for turn in self.turns if turn.is_open}
        may = phase.optional and self.roles.get(viewer) in phase.who
        return may or (viewer is not None and viewer.pk in owing)

    def phase(self, answer):
        return self.procedure.phase(answer.stage.phase)

    def may_enter(self, viewer):
        return self.arena.audience == "public" or viewer in (
            *self.roles,
            self.officer,
            *self.in_lab,
        )

    def may_read(self, viewer, answer):
        return self.may_enter(viewer) and (
            answer.author == viewer or self._is_open_to(viewer, answer)
        )

    def may_learn(self, viewer, answer):
        """At the outcome, a poll's numbers are published without names."""
        published = self.phase(answer).identity == "aggregate" and self.arena.status == "decided"
        return self.may_read(viewer, answer) or (published and self.may_enter(viewer))

    def values_for(self, viewer, answer):
        role, own = self.roles.get(viewer), answer.author == viewer
        fields = (f for f in self.phase(answer).fields if own or not f.only or role in f.only)
        return {field.key: answer.values.get(field.key) for field in fields}

    def public_values(self, answer):
        return self.values_for(None, answer) if self._is_open_to(None, answer) else {}

    def may_read_drafts(self, viewer):
        """Until a joint draft is signed, it is for its signatories and the chair."""
        signs = viewer is not None and any(turn.seat.holder_id == viewer.pk for turn in self.turns)
        return signs or viewer == self.chair

    def may_know(self, viewer, role):
        """Who holds this role."""
        known = self.procedure.role(role)
        co_author = known.ref == "role:submitter" and self.roles.get(viewer) == role
        co_author = co_author and not known.joins_in
        return self.may_enter(viewer) and (not known.blind or viewer == self.chair or co_author)

    def may_list(self, viewer, role):
        """An officer knows who holds each role, though not which answer is whose."""
        return viewer == self.officer or self.may_know(viewer, role)

    def may_attribute(self, viewer, answer):
        identity = self.phase(answer).identity
        unmasks = self.procedure.role(answer.role).blind or viewer == self.chair
        behind = identity == "blind" and unmasks and self.may_know(viewer, answer.role)
        return identity == "named" or answer.author == viewer or behind

    def _is_open_to(self, viewer, answer):
        phase, stage = self.phase(answer), answer.stage
        later = (s for s in self.closed if s.number > stage.number)
        released = any(self.procedure.phase(s.phase).releases for s in later)
        moments = {
            "at_once": True,
            "at_close": stage in self.closed,
            "on_release": released or (viewer == self.chair and stage in self.closed),
            "at_outcome": self.arena.status == "decided",
        }
        privy = not phase.only or self.roles.get(viewer) in phase.only or self._was_admitted(answer)
        own = (self.exhibits.get(given.pk) for given in self.answers if given.author == viewer)
        privy = privy or (phase.tells_owner and answer.item in own)
        return moments[phase.reveal] and privy and phase.identity != "aggregate"

    def _was_admitted(self, answer):
        rulings = [
            ruling.values[admits.field] in admits.equals
            for ruling in self.answers
            if (admits := self.phase(ruling).admits)
            and ruling.stage in self.closed
            and ruling.item == self.exhibits.get(answer.pk)
        ]
        return bool(rulings) and all(rulings)
