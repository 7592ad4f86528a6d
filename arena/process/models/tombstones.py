"""What stands for words that were taken away."""

from django.db import models

from arena.process.models.arenas import Arena
from arena.process.models.record import Comment, Contribution


class Tombstone(models.Model):
    """Stands for words that were withheld, which can be undone, or erased, which cannot."""

    arena = models.ForeignKey(Arena, models.PROTECT, related_name="tombstones")
    contribution = models.ForeignKey(Contribution, models.PROTECT, null=True, related_name="+")
    comment = models.ForeignKey(Comment, models.PROTECT, null=True, related_name="+")
    # The label of the one point of the contribution that is withheld, if it is not all of it.
    point = models.CharField(max_length=8, blank=True)
    erased = models.BooleanField(default=False)
    reason = models.TextField()
    lifted_at = models.DateTimeField(null=True)

    def covers(self, said: Contribution | Comment) -> bool:
        covered = self.comment_id if isinstance(said, Comment) else self.contribution_id
        return bool(said.pk == covered)

    @property
    def label(self) -> str:
        """Of the point or reply that it stands for, if it is one."""
        return str(self.comment.thread.get("label", "")) if self.comment else self.point

    @property
    def words(self) -> str:
        what = "Erased, in whole or part" if self.erased else "Withheld by a moderator"
        return f"{self.point} · " * bool(self.point) + f"{what}: {self.reason}"
