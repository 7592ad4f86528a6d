from django.db import models
from django.db.models import Q

from arena.base import clock
from arena.base.digests import random_key
from arena.base.signatures import signed_key
from arena.engine import Arena, Stage
from arena.people.models import Lab, Link, User


class Notice(models.Model):
    """Says that something happened, and where. It names nobody and quotes no answer."""

    class Kind(models.TextChoices):
        INVITED = "invited", "Invitations"
        TURN = "turn", "Your turn"
        DEADLINE = "deadline", "A deadline is near, or a reminder"
        RULES = "rules", "Rules changed, and notices from the clerk"
        OUTCOME = "outcome", "Outcomes"
        FOLLOWED = "followed", "Questions that you follow, and experiments"
        APPEAL = "appeal", "Appeals"
        OFFICE = "office", "Conflicts, and other work of an office"

    class Mail(models.TextChoices):
        OFF = "off", "Inbox only"
        QUEUED = "queued", "Queued"
        SENT = "sent", "Sent"
        FAILED = "failed", "Failed"
        DECLINED = "declined", "Unsubscribed"
        MOOT = "moot", "No longer needed"
        UNLISTED = "unlisted", "Inbox only, and in no clerk’s list"
        WITHHELD = "withheld", "Address not confirmed"

    # A guest has an address and no account yet.
    person = models.ForeignKey(User, models.PROTECT, null=True, related_name="notices")
    address = models.EmailField()
    arena = models.ForeignKey(Arena, models.PROTECT, null=True, related_name="notices")
    # Where set, it tells of that lab's unpublished work, and goes when its person leaves the lab.
    lab = models.ForeignKey(Lab, models.PROTECT, null=True, related_name="+")
    kind = models.CharField(max_length=10, choices=Kind)
    text = models.TextField()
    path = models.CharField(max_length=200)
    # Where set, it is given just once in its arena.
    once = models.CharField(max_length=80, blank=True)
    # Where set, it matters only while its person owes a turn in this stage.
    stage = models.ForeignKey(Stage, models.PROTECT, null=True, related_name="+")
    # The deadline that it gives news of.
    until = models.DateTimeField(null=True)
    at = models.DateTimeField(default=clock.now)
    read_at = models.DateTimeField(null=True)

    # A personal link is kept, encrypted, only until its email has gone, or the link has ended.
    link = models.ForeignKey(Link, models.PROTECT, null=True, related_name="+")
    personal_path = models.TextField(blank=True)
    mail = models.CharField("email", max_length=10, choices=Mail)
    send_at = models.DateTimeField(null=True, db_index=True)
    attempts = models.PositiveIntegerField(default=0)
    error = models.TextField(blank=True)

    class Meta:
        ordering = ["-at", "-pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["arena", "once", "person"], condition=~Q(once=""), name="given_once"
            )
        ]


class Preferences(models.Model):
    """By address, so that a guest can unsubscribe too."""

    address = models.EmailField(unique=True)
    muted = models.JSONField(default=list)
    # Whether the address's own reader has followed the link that stops all email.
    unsubscribed = models.BooleanField(default=False)
    # A link is one of these with a signature, so the database alone gives none.
    unsubscribe_seed = models.CharField(max_length=32, unique=True, default=random_key)
    calendar_seed = models.CharField(max_length=32, unique=True, default=random_key)
    # How often the feed has changed, and by entry: a digest, and the revision and time of that.
    calendar_revision = models.PositiveIntegerField(default=0)
    calendar_entries = models.JSONField(default=dict)

    @property
    def unsubscribe_key(self) -> str:
        return signed_key("unsubscribe", self.unsubscribe_seed)

    @property
    def calendar_key(self) -> str:
        return signed_key("calendar", self.calendar_seed)
