"""Senators, their proposals, and the journal of what was done to the site as a whole."""

from django.db import models
from django.urls import reverse

from arena.base import clock
from arena.base.append_only import AppendOnly
from arena.base.digests import digest, random_key
from arena.base.ordering import NewestFirst, OldestFirst
from arena.base.times import stamp
from arena.engine import Arena, Hold
from arena.experiments.models import Experiment
from arena.people.models import User


class Term(OldestFirst):
    """One senator's time in office. Removal brings its end forward."""

    person = models.ForeignKey(User, models.PROTECT, related_name="terms")
    starts_at = models.DateTimeField(default=clock.now)
    ends_at = models.DateTimeField()


class Proposal(models.Model):
    class State(models.TextChoices):
        UNSPONSORED = "unsponsored", "Needs a sponsor"
        WAITING = "waiting", "Lacks people"
        OPEN = "open", "Open"
        APPROVED = "approved", "Approved"
        REJECTED = "rejected", "Rejected"
        EXPIRED = "expired", "Expired"
        WITHDRAWN = "withdrawn", "Withdrawn"

    PENDING = (State.UNSPONSORED, State.WAITING, State.OPEN)

    title = models.TextField()
    text = models.TextField(blank=True)
    # The key of an effect, and its values.
    kind = models.CharField(max_length=40)
    effect = models.JSONField()
    options = models.JSONField(default=list)
    secret = models.BooleanField(default=False)
    audience = models.CharField(max_length=10, choices=Arena.Audience)
    # None where an outcome came here by itself.
    proposer = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    proposed_at = models.DateTimeField(default=clock.now)
    request_key = models.CharField(max_length=100, default=random_key)
    sponsor = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    # The arena that it concerns, and the arena in which it is decided.
    about = models.ForeignKey(Arena, models.PROTECT, null=True, related_name="proposals_about")
    arena = models.OneToOneField(Arena, models.PROTECT, null=True, related_name="proposal")
    by_administrator = models.BooleanField(default=False)
    state = models.CharField(max_length=12, choices=State, default=State.UNSPONSORED, db_index=True)
    # Who is missing, or why it ended as it did.
    note = models.TextField(blank=True)
    took_effect_at = models.DateTimeField(null=True)
    effect_error = models.TextField(blank=True)
    # What it said, if a moderator has withheld that. Its proposer can still read it.
    withheld = models.TextField(blank=True)

    class Meta:
        ordering = ["-pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["proposer", "request_key"], name="one_proposal_per_request"
            )
        ]

    def get_absolute_url(self) -> str:
        return reverse("proposal", args=[self.pk])


class Priority(NewestFirst):
    """A research priority that the Senate has set. With no experiment, it is only its words."""

    proposal = models.OneToOneField(Proposal, models.PROTECT, related_name="priority")
    text = models.TextField()
    experiment = models.ForeignKey(Experiment, models.PROTECT, null=True, related_name="+")
    # In whole tokens: the most that its bounty may take from the treasury.
    budget = models.PositiveBigIntegerField(default=0)
    # Among the open ones that have an experiment, the lowest comes first.
    position = models.PositiveIntegerField(null=True)
    bounty = models.ForeignKey(Arena, models.PROTECT, null=True, related_name="+")
    closed_at = models.DateTimeField(null=True)
    why_closed = models.TextField(blank=True)

    def get_absolute_url(self) -> str:
        return f"{reverse('priorities')}#priority-{self.pk}"

    @property
    def live_bounty(self) -> Arena | None:
        """One that was withdrawn, or is void, leaves the budget free for another."""
        return self.bounty if self.bounty and self.bounty.status not in Arena.ENDED_EMPTY else None


class Referral(models.Model):
    """A stuck dispute, and the arena that a moderator opened to settle it."""

    hold = models.ForeignKey(Hold, models.PROTECT, related_name="referrals")
    arena = models.OneToOneField(Arena, models.PROTECT, related_name="referral")


class Minute(NewestFirst, AppendOnly):
    """One line of the site's journal. `text` says {person} for whom it concerns."""

    previous = models.CharField(max_length=64, unique=True)
    digest = models.CharField(max_length=64)
    at = models.DateTimeField(default=clock.now)
    # Whoever acted, or else the proposal that did.
    by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    proposal = models.ForeignKey(Proposal, models.PROTECT, null=True, related_name="+")
    person = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    text = models.TextField()
    reason = models.TextField(blank=True)

    def computed_digest(self) -> str:
        named = [self.by_id, self.proposal_id, self.person_id]
        return digest([self.previous, stamp(self.at), *named, self.text, self.reason])

    @property
    def sentence(self) -> str:
        return self.text.replace("{person}", str(self.person))
