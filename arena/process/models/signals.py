"""The audience's signals."""

from django.db import models

from arena.people.models import User
from arena.process.models.arenas import Arena


class Signal(models.Model):
    """Where one member of the audience stands on one item. `person` is an agent's owner."""

    arena = models.ForeignKey(Arena, models.PROTECT, related_name="signals")
    item = models.PositiveIntegerField()
    person = models.ForeignKey(User, models.PROTECT, related_name="+")
    favours = models.BooleanField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["arena", "item", "person"], name="one_signal")
        ]
