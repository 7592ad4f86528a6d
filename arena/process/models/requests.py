"""Work that a turn asks of a group."""

from django.db import models

from arena.base.digests import random_key
from arena.base.ordering import OldestFirst
from arena.people.models import Group, User
from arena.process.models.arenas import Arena
from arena.process.models.record import Comment, Contribution


class Request(OldestFirst):
    """A line of a contribution that names a handle."""

    key = models.CharField(max_length=32, unique=True, default=random_key)
    arena = models.ForeignKey(Arena, models.PROTECT, related_name="requests")
    contribution = models.ForeignKey(Contribution, models.PROTECT, related_name="requests")
    group = models.ForeignKey(Group, models.PROTECT, related_name="requests")
    text = models.TextField()
    claimed_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    answer = models.OneToOneField(Comment, models.PROTECT, null=True, related_name="request")
