from django.db import models

from arena.process.models import Arena, Comment, Contribution


class Rendering(models.Model):
    """The prose of an answer or a comment, laid out. It is not sealed, and can be made again."""

    arena = models.ForeignKey(Arena, models.PROTECT, related_name="renderings")
    contribution = models.OneToOneField(
        Contribution, models.PROTECT, null=True, related_name="rendering"
    )
    comment = models.OneToOneField(Comment, models.PROTECT, null=True, related_name="rendering")
    renderer = models.CharField(max_length=100, db_index=True)
    layouts = models.JSONField()
