from django.db import models

from arena.base.append_only import AppendOnly
from arena.engine import Arena, Contribution


class Challenge(models.Model):
    """Marks an arena as a bounty or a tournament, so that they can be listed."""

    arena = models.OneToOneField(Arena, models.PROTECT, primary_key=True, related_name="challenge")


class Scoring(AppendOnly):
    """How one upload did on each split: its score, then its score on each resample."""

    arena = models.ForeignKey(Arena, models.PROTECT, related_name="scorings")
    contribution = models.OneToOneField(Contribution, models.PROTECT, related_name="scoring")
    public = models.JSONField()
    # Nothing reads it but the tally at the close.
    hidden = models.JSONField()
