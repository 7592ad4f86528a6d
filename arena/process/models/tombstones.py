"""What stands for words that were taken away."""

from django.db import models

from arena.process.models.arenas import Arena
from arena.process.models.record import Comment, Contribution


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
