from django.db import models

from arena.base import clock
from arena.base.digests import random_key
from arena.base.ordering import OldestFirst
from arena.engine import Arena
from arena.people.models import User


class ReportLink(OldestFirst):
    """It opens a private arena's report, and nothing else of it. The address is its key, signed."""

    key = models.CharField(max_length=32, unique=True, default=random_key)
    arena = models.ForeignKey(Arena, models.PROTECT, related_name="report_links")
    made_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    made_at = models.DateTimeField(default=clock.now)
    revoked_at = models.DateTimeField(null=True)
