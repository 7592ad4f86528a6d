"""What gathers around the transcript: requests to groups, signals and uploads."""

from django.db import models

from arena.base.digests import random_key
from arena.people.models import Group, User
from arena.process.models.arenas import Arena
from arena.process.models.record import Comment, Contribution


class Request(models.Model):
    """A line of a contribution that names a handle."""

    key = models.CharField(max_length=32, unique=True, default=random_key)
    arena = models.ForeignKey(Arena, models.PROTECT, related_name="requests")
    contribution = models.ForeignKey(Contribution, models.PROTECT, related_name="requests")
    group = models.ForeignKey(Group, models.PROTECT, related_name="requests")
    text = models.TextField()
    claimed_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    answer = models.OneToOneField(Comment, models.PROTECT, null=True, related_name="request")

    class Meta:
        ordering = ["pk"]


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


class Upload(models.Model):
    """A file that its uploader may attach to an answer. Knowing a digest entitles nobody else."""

    arena = models.ForeignKey(Arena, models.PROTECT, related_name="uploads")
    uploader = models.ForeignKey(User, models.PROTECT, related_name="+")
    digest = models.CharField(max_length=64)
    name = models.CharField(max_length=200)
    size = models.PositiveIntegerField()

    class Meta:
        ordering = ["pk"]


class Tombstone(models.Model):
    """Stands for words that were withheld, which can be undone, or erased, which cannot."""

    arena = models.ForeignKey(Arena, models.PROTECT, related_name="tombstones")
    contribution = models.ForeignKey(Contribution, models.PROTECT, null=True, related_name="+")
    comment = models.ForeignKey(Comment, models.PROTECT, null=True, related_name="+")
    erased = models.BooleanField(default=False)
    reason = models.TextField()
    lifted_at = models.DateTimeField(null=True)

    def covers(self, said: Contribution | Comment) -> bool:
        return said.pk == (self.comment_id if isinstance(said, Comment) else self.contribution_id)

    @property
    def words(self) -> str:
        what = "Erased, in whole or part" if self.erased else "Withheld by a moderator"
        return f"{what}: {self.reason}"
