"""One run of the loop, and its checkpoints."""

from fractions import Fraction

from django.db import models
from django.urls import reverse

from arena.base import clock
from arena.base.digests import random_key
from arena.base.ordering import OldestFirst
from arena.engine import Arena
from arena.ledger.models import CREDIT
from arena.people.models import User
from benchmarks.skills.models.gold import GoldSet, Task
from benchmarks.skills.models.skills import SkillVersion


class Benchmark(OldestFirst):
    """It has its arena's number. Its skill is not named until it is settled or over."""

    arena = models.OneToOneField(Arena, models.PROTECT, primary_key=True, related_name="benchmark")
    version = models.ForeignKey(SkillVersion, models.PROTECT, related_name="benchmarks")
    gold = models.ForeignKey(GoldSet, models.PROTECT, related_name="benchmarks")
    runner = models.ForeignKey(User, models.PROTECT, related_name="+")
    # Empty if Crux started it, within the Senate's allowance.
    started_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    started_at = models.DateTimeField(default=clock.now)
    # In millionths of a dollar.
    budget = models.BigIntegerField()
    # When its dispatch is next taken up, how often in a row that has failed, and why it waits.
    due_at = models.DateTimeField(null=True, db_index=True)
    failures = models.PositiveIntegerField(default=0)
    problem = models.CharField(max_length=300, blank=True)
    answered_at = models.DateTimeField(null=True)
    ended_at = models.DateTimeField(null=True)

    settled_at = models.DateTimeField(null=True)
    # Its rubric score is above zero, so it revalidates its skill.
    passed = models.BooleanField(default=False)
    # In thousandths, as the latest jury signed it.
    credit = models.BigIntegerField(default=0)
    # How many cycles it has decayed for, and the exact fraction that those have left.
    decays = models.PositiveIntegerField(default=0)
    retained = models.TextField(default="1")
    # The percentage that stands after appeals. At 0 it is invalidated.
    share = models.PositiveSmallIntegerField(default=100)

    patch_due_at = models.DateTimeField(null=True, db_index=True)
    patch_review = models.OneToOneField(Arena, models.PROTECT, null=True, related_name="patch_of")
    patched = models.ForeignKey(SkillVersion, models.PROTECT, null=True, related_name="+")

    def get_absolute_url(self) -> str:
        return reverse("benchmark", args=[self.pk])

    @property
    def account(self) -> str:
        return f"{CREDIT}benchmark:{self.pk}"

    @property
    def balance(self) -> int:
        """What its account should hold."""
        return round(self.credit * Fraction(self.retained) * self.share / 100)

    @property
    def stands(self) -> bool:
        return self.settled_at is not None and self.share > 0

    @property
    def is_blind(self) -> bool:
        return self.settled_at is None and not self.arena.is_over


class Attempt(OldestFirst):
    """One task in one benchmark. Once it is closed, an empty answer is no answer."""

    benchmark = models.ForeignKey(Benchmark, models.PROTECT, related_name="attempts")
    key = models.CharField(max_length=32, unique=True, default=random_key)
    task = models.ForeignKey(Task, models.PROTECT, related_name="attempts")
    closed_at = models.DateTimeField(null=True)
    answer = models.TextField(blank=True)
    # In percent.
    confidence = models.PositiveSmallIntegerField(null=True)
    reasoning = models.TextField(blank=True)
    matches = models.BooleanField(default=False)


class Checkpoint(models.Model):
    benchmark = models.ForeignKey(Benchmark, models.PROTECT, related_name="checkpoints")
    day = models.PositiveSmallIntegerField()
    # Empty once it has a jury, or needs none.
    due_at = models.DateTimeField(null=True, db_index=True)
    arena = models.OneToOneField(Arena, models.PROTECT, null=True, related_name="checkpoint")

    class Meta:
        ordering = ["benchmark", "day"]
