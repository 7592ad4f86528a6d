"""Mechanisms, and the arenas that run them."""

from functools import cached_property
from typing import Any

from django.db import models
from django.urls import reverse

from arena.base import clock
from arena.base.append_only import AppendOnly
from arena.base.digests import digest, random_key
from arena.people.models import User
from arena.process.procedure import Procedure


class Mechanism(AppendOnly):
    slug = models.CharField(max_length=40)
    version = models.PositiveIntegerField()
    rules = models.JSONField()
    installed_at = models.DateTimeField(default=clock.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["slug", "version"], name="one_version")]

    @cached_property
    def procedure(self) -> Procedure:
        return Procedure.model_validate(self.rules)


class Arena(models.Model):
    class Audience(models.TextChoices):
        INVITED = "invited", "Invited people"
        MEMBERS = "members", "Members"
        PUBLIC = "public", "Public"

    class Status(models.TextChoices):
        GATHERING = "gathering", "Gathering"
        RUNNING = "running", "In progress"
        PAUSED = "paused", "Paused"
        DECIDED = "decided", "Finished"
        WITHDRAWN = "withdrawn", "Withdrawn"

    OVER = (Status.DECIDED, Status.WITHDRAWN)

    mechanism = models.ForeignKey(Mechanism, models.PROTECT, related_name="arenas")
    rules = models.JSONField()
    question = models.TextField()
    background = models.TextField(blank=True)
    notice = models.TextField(blank=True)
    audience = models.CharField(max_length=10, choices=Audience)
    proposer = models.ForeignKey(User, models.PROTECT, related_name="+")
    proposed_at = models.DateTimeField(default=clock.now)
    # Sent with the start form, so that sending it twice starts one arena.
    request_key = models.CharField(max_length=100, default=random_key)

    status = models.CharField(max_length=10, choices=Status, default=Status.GATHERING)
    status_reason = models.TextField(blank=True)
    paused_at = models.DateTimeField(null=True)
    # When the clock next changes anything here.
    due_at = models.DateTimeField(null=True, db_index=True)

    # The end of the chain of events. Neither is shown: they would betray sealed activity.
    sequence = models.PositiveIntegerField(default=0)
    head = models.CharField(max_length=64, blank=True)
    # Never published, since replaying it would unmask people.
    blinding_seed = models.CharField(max_length=32, default=random_key)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["proposer", "request_key"], name="one_per_request")
        ]

    def get_absolute_url(self) -> str:
        return reverse("arena", args=[self.pk])

    @cached_property
    def procedure(self) -> Procedure:
        return Procedure.model_validate(self.rules)

    @property
    def is_over(self) -> bool:
        return self.status in self.OVER

    def voice(self, person: User) -> str:
        """What stands for this person in a tally."""
        return digest([self.blinding_seed, "voice", person.pk])[:24]

    def terms(self) -> dict[str, Any]:
        """Everything that people agree to when they take a seat."""
        return {
            "question": self.question,
            "background": self.background,
            "notice": self.notice,
            "audience": self.audience,
            "items": [item.text for item in self.items.all()],
            "rules": self.rules,
        }


class Item(AppendOnly):
    """What is judged. Where a mechanism lists no items, the question is the only one."""

    arena = models.ForeignKey(Arena, models.PROTECT, related_name="items")
    number = models.PositiveIntegerField()
    text = models.TextField()

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["arena", "number"], name="one_item")]
