from django.db import models

from arena.base import clock
from arena.base.ordering import OldestFirst
from arena.engine import Arena
from arena.evidence.citations import Citation
from arena.evidence.quotations import QuotationResult, quotations_at


class Cited(models.Model):
    """An index of the citations that any spectator of an arena can read. It names no author."""

    arena = models.ForeignKey(Arena, models.PROTECT, related_name="cited")
    ref = models.CharField(max_length=600, db_index=True)
    # The key of the contribution. It is empty for a source that the terms name.
    turn = models.CharField(max_length=32, blank=True)
    where = models.CharField(max_length=200)
    stance = models.CharField(max_length=20, blank=True)
    design = models.CharField(max_length=30, blank=True)
    title = models.TextField(blank=True)
    label = models.TextField(blank=True)
    quote = models.TextField(blank=True)
    locator = models.TextField(blank=True)
    verdicts = models.JSONField(default=list)
    checks = models.JSONField(default=list)
    # Never shown, since the turn may be anonymous.
    cited_at = models.DateTimeField()

    class Meta:
        ordering = ["arena", "pk"]

    @property
    def citation(self) -> Citation:
        said = (self.stance, self.design, self.title, self.label, self.quote, self.locator)
        return Citation(
            self.ref,
            *said,
            verdicts=tuple(self.verdicts),
            checks=tuple(map(QuotationResult.of, self.checks)),
            quoted_at=quotations_at(self.arena_id, self.turn) if self.quote else "",
        )

    @property
    def address(self) -> str:
        return f"/arenas/{self.arena_id}/" + (f"#c-{self.turn}" if self.turn else "")


class Alert(OldestFirst):
    """A source was retracted, or came into doubt, after this arena had cited it."""

    arena = models.ForeignKey(Arena, models.PROTECT, related_name="alerts")
    ref = models.CharField(max_length=600)
    standing = models.CharField(max_length=24)
    at = models.DateTimeField(default=clock.now)
