"""The one part of a brief that a person writes. All the rest is read from the work."""

from django.db import models

from arena.base import clock
from arena.base.ordering import OldestFirst
from arena.engine import Outcome
from arena.knowledge.models import Hypothesis
from arena.people.models import User


class SummaryRevision(OldestFirst):
    """It is seen with the outcome whose report-writer wrote it, and counts while that stands."""

    hypothesis = models.ForeignKey(Hypothesis, models.PROTECT, related_name="+")
    outcome = models.ForeignKey(Outcome, models.PROTECT, related_name="+")
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    text = models.TextField()
    reason = models.TextField()
    at = models.DateTimeField(default=clock.now)
    # A moderator's reason for keeping it to its writer.
    withheld = models.TextField(blank=True)
