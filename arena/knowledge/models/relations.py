"""How hypotheses stand to each other, to other work, and to the people who follow them."""

from django.db import models

from arena.base import clock
from arena.base.ordering import OldestFirst
from arena.engine import Arena
from arena.knowledge.models.hypotheses import Hypothesis
from arena.people.models import User


class HypothesisRelation(OldestFirst):
    """It holds for those who can see both ends, and moves nothing that is stored."""

    class Kind(models.TextChoices):
        PART = "part_of", "is a part of"
        RIVAL = "rival_of", "is a rival of"
        DUPLICATE = "duplicate_of", "is a duplicate of"

    hypothesis = models.ForeignKey(Hypothesis, models.PROTECT, related_name="+")
    kind = models.CharField(max_length=12, choices=Kind)
    other = models.ForeignKey(Hypothesis, models.PROTECT, related_name="+")
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    reason = models.TextField(blank=True)
    at = models.DateTimeField(default=clock.now)
    undone_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    undone_at = models.DateTimeField(null=True)


class ArenaSubject(OldestFirst):
    """An index of what arenas are about, by refs such as `hypothesis:3`."""

    arena = models.ForeignKey(Arena, models.PROTECT, related_name="+")
    ref = models.CharField(max_length=40, db_index=True)
    # Empty if its terms name it. It is never shown, since they may be a blind party.
    linked_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")

    class Meta(OldestFirst.Meta):
        constraints = [models.UniqueConstraint(fields=["arena", "ref"], name="one_subject")]


class Follower(models.Model):
    hypothesis = models.ForeignKey(Hypothesis, models.PROTECT, related_name="+")
    person = models.ForeignKey(User, models.PROTECT, related_name="followed")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["hypothesis", "person"], name="one_follower")
        ]
