"""Two names in the causal graph that someone says are for one thing."""

from django.db import models

from arena.base import clock
from arena.base.ordering import OldestFirst
from arena.engine import Arena
from arena.people.models import User


class NameMerge(OldestFirst):
    """It holds for whoever can see each name in its arena. One that is undone is kept.

    A name is stored as a digest, so that erasing its turn leaves no copy of it here.
    """

    name = models.CharField(max_length=64)
    name_in = models.ForeignKey(Arena, models.PROTECT, related_name="+")
    kept = models.CharField(max_length=64)
    kept_in = models.ForeignKey(Arena, models.PROTECT, related_name="+")
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    reason = models.TextField()
    at = models.DateTimeField(default=clock.now)
    undone_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    why_undone = models.TextField(blank=True)
    undone_at = models.DateTimeField(null=True)
