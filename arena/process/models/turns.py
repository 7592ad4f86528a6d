"""Who is seated, and what they owe."""

from datetime import datetime, timedelta

from django.db import models

from arena.base import clock
from arena.base.digests import random_key
from arena.people.models import Group, Link, User
from arena.process.models.arenas import Arena
from arena.spec import AUDIENCE, Phase, Procedure


class Seat(models.Model):
    """A person in a role. A replacement gets a new row with the same `place`."""

    class State(models.TextChoices):
        OPEN = "open"
        INVITED = "invited"
        ACCEPTED = "accepted"
        ENDED = "ended"

    class Duty(models.TextChoices):
        REGULAR = "regular"
        # Gets no turn unless too few valid scorecards come in.
        ALTERNATE = "alternate"
        # Called after the outcome to settle a dispute, and kept blind to it meanwhile.
        EXTRA = "extra"
        # Let in to the audience to read what they are to rule on.
        READER = "reader"

    arena = models.ForeignKey(Arena, models.PROTECT, related_name="seats")
    # Addresses use this, since row ids would show who came in which order.
    key = models.CharField(max_length=32, unique=True, default=random_key)
    role = models.CharField(max_length=40)
    role_ref = models.CharField(max_length=40)
    place = models.PositiveIntegerField()
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    holder = models.ForeignKey(User, models.PROTECT, null=True, related_name="seats")
    link = models.OneToOneField(Link, models.PROTECT, null=True, related_name="seat")
    # The member whose address the link was for. Only they are shown that, until they accept.
    offered_to = models.ForeignKey(User, models.PROTECT, null=True, related_name="seats_offered")
    # A guest's link that went by email, and was shown to nobody, works in any browser.
    link_was_mailed = models.BooleanField(default=False)
    # Where given, only members of this group may claim the seat.
    group = models.ForeignKey(Group, models.PROTECT, null=True, related_name="seats")
    # Drawn at random, so that it says nothing of who joined first.
    pseudonym = models.PositiveIntegerField()
    # The role's `blind`, as a column that searches can go by.
    blind = models.BooleanField()
    # The sequence of the last event about it that officers may read, once its role's answers are
    # out under pseudonyms. From then on, only the presiding officer knows what becomes of it.
    confidential_after = models.PositiveIntegerField(null=True)
    duty = models.CharField(max_length=10, choices=Duty, default=Duty.REGULAR)
    # The group that its holder was invited in, and where they came in a draw.
    stratum = models.CharField(max_length=120, blank=True)
    drawn = models.PositiveIntegerField(default=0)
    accepted_version = models.PositiveIntegerField(null=True)
    # Whether its holder has said if they have a conflict.
    declared = models.BooleanField(default=False)
    has_spoken = models.BooleanField(default=False)
    # A member of the audience who seated themself by answering.
    walked_in = models.BooleanField(default=False)

    class Meta:
        ordering = ["place", "pk"]
        # Every list asks which arenas have an extra judge.
        indexes = [models.Index(fields=["duty"], condition=models.Q(duty="extra"), name="extras")]

    @property
    def meant_for(self) -> int | None:
        return self.holder_id or self.offered_to_id

    @property
    def is_current(self) -> bool:
        return self.state != self.State.ENDED

    @property
    def is_accepted(self) -> bool:
        return self.state == self.State.ACCEPTED

    def must_accept(self, version: int | None) -> bool:
        """Whether an amendment waits for it. None waits for an agent that has been retired."""
        is_behind = version is not None and self.is_accepted and self.accepted_version != version
        if not is_behind or self.role == AUDIENCE:
            return False
        return self.holder is None or self.holder.is_active or not self.holder.is_agent


class Stage(models.Model):
    """One run of one phase."""

    arena = models.ForeignKey(Arena, models.PROTECT, related_name="stages")
    number = models.PositiveIntegerField()
    phase = models.CharField(max_length=40)
    round = models.PositiveIntegerField()
    opened_at = models.DateTimeField(default=clock.now)
    due_at = models.DateTimeField()
    closed_at = models.DateTimeField(null=True)
    extended = models.BooleanField(default=False)
    released = models.BooleanField(default=False)
    # For an extra judge: the one place that is asked, and the items that it is asked about.
    extra_place = models.PositiveIntegerField(null=True)
    extra_items = models.JSONField(default=list)
    # A recusal came too late for one answer to be taken out, so its phase must be run again.
    tainted = models.BooleanField(default=False)
    is_rerun = models.BooleanField(default=False)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["arena", "number"], name="one_stage")]

    def title(self, procedure: Procedure) -> str:
        phase = procedure.phase(self.phase)
        if self.extra_place:
            return f"{phase.label} (extra judge)"
        if self.is_rerun:
            return f"{phase.label} (rerun)"
        if self.round > 1 and procedure.repeats(phase):
            return f"{phase.label} ({procedure.words.round} {self.round})"
        return phase.label


class Turn(models.Model):
    """An obligation: one seat, one stage, and one item where the phase is over items."""

    class State(models.TextChoices):
        OPEN = "open"
        SUBMITTED = "submitted"
        LATE = "late"
        MISSED = "missed"
        EXCUSED = "excused"
        # Answered by a judge who was then removed, before the reveal. It stays on file, uncounted.
        STRUCK = "struck"
        # The same, after the reveal. It can still be read.
        SET_ASIDE = "set_aside"
        RECUSED = "recused"
        # Its holder had nothing to offer.
        ABSTAINED = "abstained"
        # Its holder would not sign a joint draft.
        DECLINED = "declined"
        # Someone else gave the one answer that the phase needed, or the seat was given up.
        UNNEEDED = "unneeded"

    UNCOUNTED = (State.STRUCK, State.SET_ASIDE)

    stage = models.ForeignKey(Stage, models.PROTECT, related_name="turns")
    seat = models.ForeignKey(Seat, models.PROTECT, related_name="turns")
    item = models.PositiveIntegerField(null=True)
    state = models.CharField(max_length=10, choices=State, default=State.OPEN, db_index=True)
    due_at = models.DateTimeField()
    overdue = models.BooleanField(default=False)
    skip_asked = models.BooleanField(default=False)
    skip_reason = models.TextField(blank=True)

    class Meta:
        ordering = ["pk"]
        indexes = [
            models.Index(fields=["stage", "state", "-overdue", "due_at"], name="turns_owed"),
            models.Index(fields=["seat", "stage", "item"], name="turns_held"),
        ]

    @property
    def is_open(self) -> bool:
        return self.state == self.State.OPEN

    @property
    def is_owed(self) -> bool:
        """Whether it is still its seat's to give, if only after an extension."""
        return self.state in (self.State.OPEN, self.State.MISSED)

    @property
    def is_answered(self) -> bool:
        return self.state in (self.State.SUBMITTED, self.State.LATE)

    def last_moment(self, phase: Phase) -> datetime:
        return self.due_at + timedelta(minutes=phase.late_minutes)


class Draft(models.Model):
    """A form as it was last typed. It belongs to its author, and may precede the turn."""

    arena = models.ForeignKey(Arena, models.PROTECT, related_name="drafts")
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    phase = models.CharField(max_length=40)
    form = models.JSONField()
    saved_at = models.DateTimeField()
    # How often it has been saved, and from which browser tab last.
    revision = models.PositiveIntegerField(default=0)
    tab = models.CharField(max_length=40, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["arena", "author", "phase"], name="one_draft")
        ]


class Edition(models.Model):
    """One version of a joint draft. Only the one that is signed becomes a contribution."""

    arena = models.ForeignKey(Arena, models.PROTECT, related_name="editions")
    phase = models.CharField(max_length=40)
    round = models.PositiveIntegerField()
    number = models.PositiveIntegerField()
    values = models.JSONField()
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    at = models.DateTimeField(default=clock.now)
    # The ids of those who signed it.
    signers = models.JSONField(default=list)

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(
                fields=["arena", "phase", "round", "number"], name="one_edition"
            )
        ]
