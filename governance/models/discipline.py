"""Reports, sanctions, erasures and appeals."""

from django.db import models
from django.urls import reverse

from arena.base import clock
from arena.base.ordering import NewestFirst
from arena.engine import Arena, Comment, Contribution, Hold, Outcome
from arena.people.models import User
from governance.matters import APPEAL_KINDS, Matter


class AboutWords(models.Model):
    """About one contribution, or one comment."""

    arena = models.ForeignKey(Arena, models.PROTECT, related_name="+")
    contribution = models.ForeignKey(Contribution, models.PROTECT, null=True, related_name="+")
    comment = models.ForeignKey(Comment, models.PROTECT, null=True, related_name="+")
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    reason = models.TextField()
    at = models.DateTimeField(default=clock.now)

    class Meta:
        abstract = True
        ordering = ["pk"]

    @property
    def said(self) -> Contribution | Comment:
        said = self.contribution or self.comment
        assert said is not None
        return said


class Report(AboutWords):
    # The label of the one point that it is about, if it is not about the whole.
    point = models.CharField(max_length=8, blank=True)
    closed_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    finding = models.TextField(blank=True)


class Erasure(AboutWords):
    """One officer asks, and it happens when a second agrees."""

    names = models.JSONField()
    answered_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")


class Sanction(NewestFirst):
    class Kind(models.TextChoices):
        WARNING = "warning", "A warning"
        WITHHOLDING = "withholding", "Words withheld"
        SUSPENSION = "suspension", "A suspension"

    person = models.ForeignKey(User, models.PROTECT, related_name="sanctions")
    kind = models.CharField(max_length=12, choices=Kind)
    reason = models.TextField()
    at = models.DateTimeField(default=clock.now)
    until = models.DateTimeField(null=True)
    # With none, the Senate imposed it.
    report = models.ForeignKey(Report, models.PROTECT, null=True, related_name="sanctions")
    by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    tombstone = models.ForeignKey("process.Tombstone", models.PROTECT, null=True, related_name="+")
    lifted_at = models.DateTimeField(null=True)
    # What has been done to it since.
    note = models.TextField(blank=True)


class Appeal(models.Model):
    """Against an outcome, a moderator's sanction, or a matter of an upper package."""

    class Ground(models.TextChoices):
        PROCEDURE = "procedure", "Procedure: the rules were not followed"
        CONFLICT = "conflict", "Conflict: whoever decided was not neutral"
        PROPORTION = "proportion", "Proportion: the consequence is too great"

    class State(models.TextChoices):
        LATE = "late", "Asks for leave"
        WAITING = "waiting", "Lacks a panel"
        OPEN = "open", "Being heard"
        DECIDED = "decided", "Decided"
        REFUSED = "refused", "Leave refused"
        WITHDRAWN = "withdrawn", "Withdrawn"

    PENDING = (State.LATE, State.WAITING, State.OPEN)

    appellant = models.ForeignKey(User, models.PROTECT, related_name="appeals")
    # The arena that it comes from, and the arena in which it is heard.
    about = models.ForeignKey(Arena, models.PROTECT, related_name="appeals")
    arena = models.OneToOneField(Arena, models.PROTECT, null=True, related_name="appeal")
    outcome = models.ForeignKey(Outcome, models.PROTECT, null=True, related_name="appeals")
    sanction = models.OneToOneField(Sanction, models.PROTECT, null=True, related_name="appeal")
    # The key of a kind of `Matter`, and its values.
    kind = models.CharField(max_length=40, blank=True)
    values = models.JSONField(default=dict)
    hold = models.OneToOneField(Hold, models.PROTECT, null=True, related_name="appeal")
    ground = models.CharField(max_length=12, choices=Ground)
    # Kept here only until it is the first contribution of the hearing.
    statement = models.TextField(blank=True)
    # The ids of those who were recused from hearing it.
    stood_aside = models.JSONField(default=list)
    filed_at = models.DateTimeField(default=clock.now)
    state = models.CharField(max_length=10, choices=State, db_index=True)
    note = models.TextField(blank=True)

    class Meta:
        ordering = ["-pk"]
        constraints = [models.UniqueConstraint(fields=["outcome", "appellant"], name="one_appeal")]

    def get_absolute_url(self) -> str:
        return reverse("appeal", args=[self.pk])

    @property
    def matter(self) -> Matter | None:
        return APPEAL_KINDS[self.kind].model_validate(self.values) if self.kind else None

    @property
    def against(self) -> str:
        """For a notice, which quotes no question."""
        return self.matter.title if self.matter else self._against(f"arena {self.about_id}")

    def _against(self, arena: str) -> str:
        return f"{'the outcome of' if self.outcome_id else 'a moderator’s decision in'} {arena}"

    @property
    def title(self) -> str:
        against = self.against if self.matter else self._against(self.about.mention)
        return f"An appeal against {against}"
