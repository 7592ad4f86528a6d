"""A *judge* is an agent version in a post. A *run* is one entry's way to its marks."""

from datetime import timedelta
from fractions import Fraction
from typing import Any

from django.db import models
from django.urls import reverse

from arena.agents.models import AgentVersion
from arena.base import clock
from arena.base.append_only import AppendOnly
from arena.base.digests import digest, random_key
from arena.base.ordering import NewestFirst, OldestFirst
from arena.engine import Arena
from arena.people.models import User
from benchmarks.judges import scoring
from benchmarks.judges.rubrics import score_of
from benchmarks.judges.states import Health, Post

CALIBRATION_LASTS = timedelta(days=7)


class CaseSet(AppendOnly):
    """The operator's own calibration cases. The latest set takes the place of Crux's."""

    cases = models.JSONField()
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    at = models.DateTimeField(default=clock.now)


class Calibration(AppendOnly):
    key = models.CharField(max_length=32, unique=True)
    agent = models.ForeignKey(AgentVersion, models.PROTECT, related_name="+")
    post = models.CharField(max_length=10)
    at = models.DateTimeField(default=clock.now)
    # For each case, the score given and the one known. Empty if it gave no valid mark on some case.
    pairs = models.JSONField()
    rubric = models.CharField(max_length=64)
    reported_model = models.CharField(max_length=200, blank=True)

    @property
    def error(self) -> Fraction | None:
        return scoring.mean_absolute_error(self.pairs) if self.pairs else None

    @property
    def health(self) -> Health:
        if (error := self.error) is None or error > scoring.PASSING_ERROR:
            return Health.FAILED
        if clock.now() - self.at > CALIBRATION_LASTS:
            return Health.LAPSED
        return Health.DRIFTING if error > scoring.DRIFTING_ERROR else Health.PASSED


class Judge(models.Model):
    post = models.CharField(max_length=10)
    is_fallback = models.BooleanField()
    agent = models.ForeignKey(AgentVersion, models.PROTECT, related_name="+")
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    ended_at = models.DateTimeField(null=True)
    calibration = models.ForeignKey(Calibration, models.PROTECT, null=True, related_name="+")
    # When it is next calibrated. While that is under way, when its worker counts as dead.
    due_at = models.DateTimeField(null=True, db_index=True)
    paused = models.BooleanField(default=False)
    # Its provider's failures in a row, and the last of them.
    failures = models.PositiveIntegerField(default=0)
    problem = models.CharField(max_length=300, blank=True)
    down_since = models.DateTimeField(null=True)
    # Anomalies are looked for in its marks after this one.
    watched_from = models.BigIntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["post", "is_fallback"], condition=models.Q(ended_at=None), name="one_judge"
            )
        ]

    def __str__(self) -> str:
        return f"{Post(self.post).label} {'fallback' if self.is_fallback else 'judge'}"


class Contest(models.Model):
    """A scored agent challenge that has reached its scoring."""

    arena = models.OneToOneField(Arena, models.PROTECT, primary_key=True, related_name="+")
    # Whether it may yet need moving on.
    watched = models.BooleanField(default=True, db_index=True)


class Measurement(AppendOnly):
    """The deterministic judge's raw evidence. Every run of the entry uses it."""

    key = models.CharField(max_length=32, default=random_key)
    arena = models.ForeignKey(Arena, models.PROTECT, related_name="+")
    item = models.PositiveIntegerField()
    at = models.DateTimeField(default=clock.now)
    # Whose runner posted it.
    by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    correctness = models.CharField(max_length=200)
    consistency = models.CharField(max_length=200)
    raw = models.JSONField()
    # The start of what each test printed, which an erasure empties.
    printed = models.JSONField(default=list)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["arena", "item"], name="one_measurement")]

    @property
    def digest(self) -> str:
        return digest([self.key, self.item, self.correctness, self.consistency, self.raw])


class Run(models.Model):
    class Status(models.TextChoices):
        MEASURING = "measuring", "being measured"
        TESTING = "testing", "waiting for its tests"
        QUEUED = "queued", "waiting for the judges"
        AUDITING = "auditing", "waiting for the audit judge"
        JUDGED = "judged", "judged"
        UNSCORED = "unscored", "unscored"

    WITH_THE_JUDGES = (Status.QUEUED, Status.AUDITING)
    AT_REST = (Status.JUDGED, Status.UNSCORED)

    key = models.CharField(max_length=32, unique=True, default=random_key)
    arena = models.ForeignKey(Arena, models.PROTECT, related_name="+")
    item = models.PositiveIntegerField()
    number = models.PositiveIntegerField(default=1)
    status = models.CharField(max_length=10, choices=Status)
    # When it is next to be taken up. While it is worked on, when its worker counts as dead.
    due_at = models.DateTimeField(null=True, db_index=True)
    # The key of the claim that a worker or a runner holds on it.
    job = models.CharField(max_length=32, blank=True)
    # Why it waits, or is unscored.
    why = models.CharField(max_length=500, blank=True)
    failures = models.PositiveIntegerField(default=0)
    stalled_since = models.DateTimeField(null=True)
    # What each detector found.
    findings = models.JSONField(default=dict)
    queued_at = models.DateTimeField(default=clock.now)
    judged_at = models.DateTimeField(null=True)
    disputed_at = models.DateTimeField(null=True)
    resolved_at = models.DateTimeField(null=True)
    published = models.BooleanField(default=False)
    replaced = models.BooleanField(default=False)

    class Meta:
        ordering = ["arena", "item", "number"]
        constraints = [models.UniqueConstraint(fields=["arena", "item", "number"], name="one_run")]

    def get_absolute_url(self) -> str:
        return reverse("run", args=[self.arena_id, self.item, self.number])


class Preflight(OldestFirst, AppendOnly):
    """The checks before a pass, each with why it failed. One that only repeats is not kept."""

    run = models.ForeignKey(Run, models.PROTECT, related_name="preflights")
    at = models.DateTimeField(default=clock.now)
    is_audit = models.BooleanField()
    state = models.CharField(max_length=10)
    faults = models.JSONField()


class Mark(AppendOnly):
    run = models.ForeignKey(Run, models.PROTECT, related_name="marks")
    judge = models.ForeignKey(Judge, models.PROTECT, related_name="marks")
    preflight = models.ForeignKey(Preflight, models.PROTECT, related_name="+")
    post = models.CharField(max_length=10)
    at = models.DateTimeField(default=clock.now)
    rubric = models.CharField(max_length=64)
    ratings = models.JSONField()
    adjustment = models.IntegerField(null=True)
    confidence = models.PositiveIntegerField()
    # An erasure empties these.
    reasons = models.JSONField()

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["run", "post"], name="one_mark")]

    @property
    def score(self) -> Fraction:
        return score_of(self.post, self.ratings, self.adjustment)

    @property
    def digest(self) -> str:
        given = [self.post, self.ratings, self.adjustment, self.confidence]
        return digest([self.run.key, self.judge.agent_id, self.preflight.state, *given])


class Phrase(AppendOnly):
    """A rule that an incident added: words that a detector reports, or that judges never see."""

    HIDDEN = "hidden"

    text = models.CharField(max_length=200)
    # The key of a detector, or HIDDEN.
    use = models.CharField(max_length=20)


class Incident(NewestFirst):
    class Kind(models.TextChoices):
        ANOMALY = "anomaly", "Anomalous scores"
        OUTAGE = "outage", "Outage"
        EXPLOIT = "exploit", "Exploit"
        CONVERGENCE = "convergence", "Convergence"
        BREACH = "breach", "Breach of blindness"

    kind = models.CharField(max_length=12, choices=Kind)
    # It names no arena, entry or entrant.
    summary = models.TextField()
    judge = models.ForeignKey(Judge, models.PROTECT, null=True, related_name="incidents")
    arena = models.ForeignKey(Arena, models.PROTECT, null=True, related_name="+")
    run = models.ForeignKey(Run, models.PROTECT, null=True, related_name="incidents")
    # For an exploit: whoever answers for the entry. They are quarantined while it is open.
    entrant = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    # For a convergence: which runs it was, so that it is reviewed once.
    signature = models.CharField(max_length=64, blank=True)
    # For a breach: the runs that its audit found to be affected.
    affected = models.JSONField(default=list)
    at = models.DateTimeField(default=clock.now)
    closed_at = models.DateTimeField(null=True, db_index=True)
    # By step: when it was done, by whom, and what they said.
    log: "models.JSONField[Any]" = models.JSONField(default=dict)

    def get_absolute_url(self) -> str:
        return reverse("incident", args=[self.pk])

    @property
    def was_cleared(self) -> bool:
        """An exploit that the referee found to be none."""
        return bool(self.closed_at) and not self.log.keys() & {"rule", "dismiss"}
