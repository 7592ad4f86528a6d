"""Files that wait to be attached to an answer."""

from django.db import models

from arena.base.ordering import OldestFirst
from arena.people.models import User
from arena.process.models.arenas import Arena


class Upload(OldestFirst):
    """A file that its uploader may attach to an answer. Knowing a digest entitles nobody else."""

    arena = models.ForeignKey(Arena, models.PROTECT, related_name="uploads")
    uploader = models.ForeignKey(User, models.PROTECT, related_name="+")
    digest = models.CharField(max_length=64)
    name = models.CharField(max_length=200)
    size = models.PositiveIntegerField()
    # For a figure, which Crux has encoded itself: the digest of the image that was sent.
    made_from = models.CharField(max_length=64, blank=True, default="")
