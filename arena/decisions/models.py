"""When a decision comes back. What was decided is in its arena's record."""

from django.db import models

from arena.base import clock
from arena.base.ordering import OldestFirst
from arena.engine import Arena
from arena.people.models import Lab


class Decision(models.Model):
    arena = models.OneToOneField(Arena, models.PROTECT, primary_key=True, related_name="+")
    # The earlier decision that this one was started to review, by that one's chair.
    reviews = models.ForeignKey("self", models.PROTECT, null=True, related_name="rounds")
    # The refs of its options, once it is decided. Unlinking it from a brief does not change them.
    options = models.JSONField(default=list)
    review_on = models.DateField(null=True)
    # The same day, until the call for its review has gone out.
    to_call_on = models.DateField(null=True, db_index=True)


class ReviewCall(OldestFirst):
    """A reason to look at a decision again. It holds no word of the news behind it."""

    class Cause(models.TextChoices):
        DATE = "date", "Its date for review has come"
        RESULT = "result", "A result bears on"
        RETRACTION = "retraction", "A retraction, or a doubt about a source, bears on"

    decision = models.ForeignKey(Decision, models.PROTECT, related_name="calls")
    cause = models.CharField(max_length=12, choices=Cause)
    # The option that it touches. A date touches none, and has 0.
    item = models.PositiveSmallIntegerField(default=0)
    key = models.CharField(max_length=100)
    at = models.DateTimeField(default=clock.now)
    # The ids of the people who could see the news, or None if all who can watch could.
    known_to = models.JSONField(null=True)
    # The lab whose unpublished work the news is. Whoever leaves it is no longer shown the call.
    lab = models.ForeignKey(Lab, models.PROTECT, null=True, related_name="+")
    answered_at = models.DateTimeField(null=True)

    class Meta(OldestFirst.Meta):
        constraints = [
            models.UniqueConstraint(fields=["decision", "item", "key"], name="one_review_call")
        ]
