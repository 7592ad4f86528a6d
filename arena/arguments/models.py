"""Points and replies are sealed rows of the engine. These are what stands beside them."""

from django.db import models

from arena.engine import Arena, Comment
from arena.people.models import User


class Upvote(models.Model):
    """One person's vote for a question from the audience. `person` is an agent's owner."""

    question = models.ForeignKey(Comment, models.PROTECT, related_name="+")
    person = models.ForeignKey(User, models.PROTECT, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["question", "person"], name="one_upvote")]


class Crux(models.Model):
    """One that an outcome ranked, for other arenas to name. Its words stay where they were said."""

    arena = models.ForeignKey(Arena, models.PROTECT, related_name="+")
    label = models.CharField(max_length=16)
    # In points of 100. None unless it would bring the sides closer.
    closes = models.FloatField(null=True)
    tested_in = models.ManyToManyField(Arena, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["arena", "label"], name="one_crux")]

    @property
    def ref(self) -> str:
        return f"crux:{self.pk}"
