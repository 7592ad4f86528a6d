"""Results and outcomes, the holds on them, and what is to be done about them."""

from typing import Any

from django.db import models

from arena.base import clock
from arena.base.digests import random_key
from arena.base.ordering import OldestFirst
from arena.base.times import stamp
from arena.people.models import User
from arena.process.models.arenas import Arena
from arena.process.models.record import Sealed
from arena.process.models.turns import Stage


class Outcome(OldestFirst):
    class State(models.TextChoices):
        PROVISIONAL = "provisional", "Provisional"
        FINAL = "final", "Final"
        SUPERSEDED = "superseded", "Superseded"
        VOID = "void", "Void"

    STANDING = (State.PROVISIONAL, State.FINAL)

    arena = models.ForeignKey(Arena, models.PROTECT, related_name="outcomes")
    state = models.CharField(max_length=12, choices=State, default=State.PROVISIONAL)
    decision = models.TextField()
    at = models.DateTimeField(default=clock.now)
    final_at = models.DateTimeField()
    # Where an appeal made it: what the panel did, and the percentage of the stakes that stands.
    on_appeal = models.CharField(max_length=200, blank=True)
    share = models.PositiveIntegerField(default=100)

    @property
    def stands(self) -> bool:
        return self.state in self.STANDING

    @property
    def headline(self) -> str:
        return self.decision if self.stands else f"{self.decision} ({self.state})"

    @property
    def share_paid(self) -> int:
        """The percentage of its prize that is due."""
        return self.share if self.stands else 0


class Result(OldestFirst, Sealed):
    """A rule's figures, from the answers up to `stage`: a tally, or a part of an outcome."""

    arena = models.ForeignKey(Arena, models.PROTECT, related_name="results")
    stage = models.ForeignKey(Stage, models.PROTECT, related_name="results")
    outcome = models.ForeignKey(Outcome, models.PROTECT, null=True, related_name="results")
    key = models.CharField(max_length=40)
    version = models.PositiveIntegerField()
    # For an outcome: how many signalled for and against each item, as [item, for, against].
    signals = models.JSONField(default=list)
    roll = models.PositiveIntegerField(default=0)
    givens = models.JSONField(default=dict)
    figures = models.JSONField()

    def parts(self) -> dict[str, Any]:
        return {
            "figures": self.figures,
            "signals": self.signals,
            "roll": self.roll,
            "givens": self.givens,
            "@result": self.key,
            "@version": self.version,
            "@stage": self.stage.number,
            "@of_outcome": self.outcome_id is not None,
            "@at": stamp(self.at),
        }


class Hold(OldestFirst):
    """While one is open, nothing irreversible follows from the arena's outcome."""

    class Kind(models.TextChoices):
        SENATE = "senate"
        DISPUTE = "dispute"
        APPEAL = "appeal"
        GATE = "gate"
        # A case is open about someone who judged.
        CONFLICT = "conflict"
        # They were recused, so the outcome must be superseded.
        RECUSAL = "recusal"

    # These keep an outcome from becoming final, too.
    BEFORE_FINALITY = (Kind.APPEAL, Kind.GATE)

    key = models.CharField(max_length=32, unique=True, default=random_key)
    arena = models.ForeignKey(Arena, models.PROTECT, related_name="holds")
    kind = models.CharField(max_length=12, choices=Kind)
    reason = models.TextField()
    # For a dispute or a recusal: the result and the item concerned.
    result = models.CharField(max_length=40, blank=True)
    item = models.PositiveIntegerField(null=True)
    released_at = models.DateTimeField(null=True)
    resolution = models.TextField(blank=True)


class Action(models.Model):
    """Something that is to be done about an outcome, by someone, by a date."""

    class Kind(models.TextChoices):
        TASK = "task", "Task"
        ARTIFACT = "artifact", "Revised artifact"
        ARENA = "arena", "Follow-up"
        GITHUB = "github", "GitHub issue"

    key = models.CharField(max_length=32, unique=True, default=random_key)
    arena = models.ForeignKey(Arena, models.PROTECT, related_name="actions")
    kind = models.CharField(max_length=12, choices=Kind)
    title = models.TextField()
    owner = models.ForeignKey(User, models.PROTECT, related_name="actions")
    due_on = models.DateField()
    irreversible = models.BooleanField()
    repository = models.CharField(max_length=140, blank=True)
    # Where its form is filled in: a follow-up arena that is more than a clone, or an experiment.
    draft_at = models.CharField(max_length=200, blank=True)
    done_at = models.DateTimeField(null=True)
    report = models.TextField(blank=True)
    # When the outcome that it followed from was reversed, sent back or voided.
    lapsed_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["due_on", "pk"]
