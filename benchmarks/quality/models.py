from django.db import models

from arena.base.ordering import OldestFirst
from arena.engine import Arena, Contribution
from arena.people.models import User


class Review(OldestFirst):
    """The arena in which a debate is assessed. One that reaches no score can be asked for again."""

    arena = models.OneToOneField(Arena, models.PROTECT, primary_key=True, related_name="review")
    debate = models.ForeignKey(Arena, models.PROTECT, related_name="reviews")
    asked_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    # The keys of the debate's contributions, in the order of its first items.
    turns = models.JSONField()
    # The labels of its points and replies, and the keys of its comments, which are its last items.
    remarks = models.JSONField(default=list)
    seed = models.CharField(max_length=32)
    is_rated = models.BooleanField(default=False)

    @property
    def remarks_by_item(self) -> dict[int, str]:
        first = len(self.arena.terms.items) - len(self.remarks) + 1
        return dict(enumerate(self.remarks, first))


class WantedReview(models.Model):
    """A public debate has ended, and its assessors have yet to be drawn."""

    debate = models.OneToOneField(Arena, models.PROTECT, primary_key=True, related_name="+")
    due_at = models.DateTimeField(db_index=True)
    attempts = models.PositiveSmallIntegerField(default=0)


class Marked(models.Model):
    """An index for profiles. An anonymous turn has no row."""

    review = models.ForeignKey(Review, models.PROTECT, related_name="+")
    contribution = models.OneToOneField(Contribution, models.PROTECT, related_name="+")
    # From 0 to 1, and the labels of what most assessors marked.
    score = models.FloatField()
    strengths = models.JSONField()
    failings = models.JSONField()
