"""Tasks with known answers, and who has seen each."""

from django.db import models
from django.urls import reverse

from arena.base import clock
from arena.base.append_only import AppendOnly
from arena.base.ordering import NewestFirst, OldestFirst
from arena.engine import Arena
from arena.people.models import User
from benchmarks.skills.models.skills import Skill


class GoldSet(NewestFirst):
    class State(models.TextChoices):
        PENDING = "waiting", "Awaiting approval"
        APPROVED = "approved"
        REJECTED = "rejected"

    name = models.CharField(max_length=120)
    family = models.CharField(max_length=120)
    curator = models.ForeignKey(User, models.PROTECT, related_name="gold_sets")
    request_key = models.CharField(max_length=100)
    # What a skill is told with each task. With no labels, it answers in its own words.
    instructions = models.TextField()
    labels = models.JSONField()
    # The peer review of its first batch, whose outcome the Senate must approve.
    review = models.OneToOneField(Arena, models.PROTECT, null=True, related_name="gold_set")
    state = models.CharField(max_length=10, choices=State, default=State.PENDING)
    batches = models.PositiveIntegerField(default=0)
    rotates_at = models.DateTimeField(null=True, db_index=True)

    def get_absolute_url(self) -> str:
        return reverse("gold_set", args=[self.pk])


class Task(OldestFirst):
    """Once it is live, only its state changes."""

    class State(models.TextChoices):
        PROPOSED = "proposed", "Awaiting the curator"
        LIVE = "live"
        RETIRED = "retired"

    gold = models.ForeignKey(GoldSet, models.PROTECT, related_name="tasks")
    batch = models.PositiveIntegerField()
    # Its id in the file, which a skill is never told.
    key = models.CharField(max_length=100, blank=True)
    prompt = models.TextField()
    answer = models.TextField()
    adversarial = models.BooleanField()
    state = models.CharField(max_length=10, choices=State, default=State.LIVE)
    # Digests of its prompt, and of the one that it descends from. They match across sets.
    fingerprint = models.CharField(max_length=32, db_index=True)
    origin = models.CharField(max_length=32, db_index=True)
    parent = models.ForeignKey("self", models.PROTECT, null=True, related_name="children")
    perturbation = models.CharField(max_length=30, blank=True)


class Exposure(AppendOnly):
    """Someone was shown a task. Seeing it again that day for the same reason is one exposure."""

    task = models.ForeignKey(Task, models.PROTECT, related_name="exposures")
    person = models.ForeignKey(User, models.PROTECT, related_name="+")
    with_answer = models.BooleanField()
    # The skill that it was sent to, if it was.
    skill = models.ForeignKey(Skill, models.PROTECT, null=True, related_name="+")
    occasion = models.CharField(max_length=60)
    day = models.DateField()
    at = models.DateTimeField(default=clock.now)

    class Meta:
        ordering = ["-pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["task", "person", "occasion", "day"], name="one_exposure"
            )
        ]
