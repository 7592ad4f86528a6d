"""An experiment, the commitments that are made before it runs, and its result."""

from fractions import Fraction

from django.db import models
from django.urls import reverse

from arena.arguments.models import Crux
from arena.base import clock
from arena.base.markdown_plain import plain_words
from arena.base.ordering import NewestFirst, OldestFirst
from arena.base.text import shorten
from arena.engine import Arena
from arena.knowledge.models import Hypothesis, Shared
from arena.methods.cruxes import CruxRating
from arena.people.models import Lab, User

# An audience that only an experiment has: whoever can see the arena that it came from.
WITH_ITS_ARENA = "arena"


class Experiment(NewestFirst, Shared):
    class State(models.TextChoices):
        PLANNED = "planned", "planned"
        RUNNING = "running", "running"
        REPORTED = "reported", "reported"
        DROPPED = "dropped", "dropped"

    owner = models.ForeignKey(User, models.PROTECT, related_name="experiments")
    request_key = models.CharField(max_length=100)
    # What it would settle. It has at least one of the two.
    hypothesis = models.ForeignKey(Hypothesis, models.PROTECT, null=True, related_name="+")
    crux = models.ForeignKey(Crux, models.PROTECT, null=True, related_name="+")
    # Where it came from, and if that was a Synthesizer's list, a digest of the line.
    arena = models.ForeignKey(Arena, models.PROTECT, null=True, related_name="+")
    suggestion = models.CharField(max_length=64, blank=True)

    title = models.TextField()
    design = models.TextField()
    # What counts as a positive result, and whether that would count for the claim or against it.
    positive = models.TextField()
    favours = models.BooleanField()
    # The four above as they were, each with when it was replaced. Commitments are to one design.
    earlier_designs = models.JSONField(default=list)
    cost = models.DecimalField(max_digits=14, decimal_places=2, null=True)
    currency = models.CharField(max_length=3, blank=True)
    weeks = models.PositiveIntegerField(null=True)

    state = models.CharField(max_length=10, choices=State, default=State.PLANNED)
    planned_at = models.DateTimeField(default=clock.now)
    started_at = models.DateTimeField(null=True)
    dropped_at = models.DateTimeField(null=True)
    why_dropped = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("experiment", args=[self.pk])

    @property
    def ref(self) -> str:
        return f"experiment:{self.pk}"

    @property
    def version(self) -> int:
        return len(self.earlier_designs) + 1

    @property
    def is_open(self) -> bool:
        return self.state in (self.State.PLANNED, self.State.RUNNING)

    @property
    def price(self) -> str:
        if self.cost is None:
            return ""
        return f"{self.currency} {self.cost:,.2f}".removesuffix(".00")

    @property
    def seen_by(self) -> str:
        return "whoever sees its debate" if self.audience == WITH_ITS_ARENA else super().seen_by


class Commitment(OldestFirst):
    """What one person said, beforehand, that a result would do to their belief in the claim."""

    class Side(models.TextChoices):
        FOR = "for", "For the claim"
        AGAINST = "against", "Against it"
        UNDECIDED = "undecided", "Undecided"

    experiment = models.ForeignKey(Experiment, models.PROTECT, related_name="commitments")
    person = models.ForeignKey(User, models.PROTECT, related_name="commitments")
    version = models.PositiveIntegerField()
    # The experiment's audience at the time. It is shown no more widely until its author agrees.
    audience = models.CharField(max_length=10)
    lab = models.ForeignKey(Lab, models.PROTECT, null=True, related_name="+")
    side = models.CharField(max_length=10, choices=Side)
    would_change = models.TextField()
    # Out of 100: the chance of a positive result, and their belief after each result.
    likely = models.PositiveSmallIntegerField()
    if_positive = models.PositiveSmallIntegerField()
    if_negative = models.PositiveSmallIntegerField()
    at = models.DateTimeField(default=clock.now)
    # It is kept, and no longer counts, once they make another or the design changes.
    replaced_at = models.DateTimeField(null=True)

    @property
    def rating(self) -> CruxRating:
        given = (self.likely, self.if_positive, self.if_negative)
        return CruxRating(self.side, *(Fraction(number, 100) for number in given))


class ExperimentResult(OldestFirst):
    """The last one stands. A later one corrects it, and says why."""

    class Finding(models.TextChoices):
        POSITIVE = "positive", "positive"
        NEGATIVE = "negative", "negative"
        INCONCLUSIVE = "inconclusive", "inconclusive"

    experiment = models.ForeignKey(Experiment, models.PROTECT, related_name="results")
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    finding = models.CharField(max_length=12, choices=Finding)
    summary = models.TextField()
    # Its data: a file, or an address or identifier, or both.
    digest = models.CharField(max_length=64, blank=True)
    file_name = models.CharField(max_length=200, blank=True)
    data_at = models.CharField(max_length=600, blank=True)
    reason = models.TextField(blank=True)
    at = models.DateTimeField(default=clock.now)

    @property
    def gist(self) -> str:
        return shorten(plain_words(self.summary), 200)

    @property
    def path(self) -> str:
        """Apart from arenas' uploads, one of which may be the same file and be erased."""
        return f"experiments/{self.digest}"


class LaterBelief(OldestFirst):
    """Where someone who committed themselves stands, now that the result is in."""

    commitment = models.ForeignKey(Commitment, models.PROTECT, related_name="answers")
    # What had been found when they answered. A correction that changes it asks them again.
    finding = models.CharField(max_length=12, choices=ExperimentResult.Finding)
    belief = models.PositiveSmallIntegerField()
    reason = models.TextField(blank=True)
    at = models.DateTimeField(default=clock.now)
