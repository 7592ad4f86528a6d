"""Skills, and the rules that the Senate sets for them. Credit and dividends are in thousandths."""

from datetime import timedelta

from django.db import models
from django.urls import reverse

from arena.agents.models import Work
from arena.base import clock
from arena.base.append_only import AppendOnly
from arena.base.ordering import NewestFirst
from arena.ledger.amounts import written
from arena.people.models import User

CYCLE = timedelta(days=30)


class Skill(models.Model):
    class State(models.TextChoices):
        ACTIVE = "active"
        READ_ONLY = "read_only", "Read-only"
        QUARANTINED = "quarantined"

    name = models.SlugField(max_length=64, unique=True)
    owner = models.ForeignKey(User, models.PROTECT, related_name="skills")
    # The label of its rubric.
    family = models.CharField(max_length=120)
    # Who is sent its tasks: an agent that Crux runs, or else the owner or an agent of theirs.
    runner = models.ForeignKey(User, models.PROTECT, related_name="+")
    public = models.BooleanField()
    # These are its latest version's. The search text is casefolded.
    version = models.PositiveIntegerField(default=0)
    description = models.TextField()
    search = models.TextField()
    # These follow from its standing benchmarks. With none it is unrated.
    credit = models.BigIntegerField(null=True)
    benchmarked_at = models.DateTimeField(null=True)
    decays_at = models.DateTimeField(null=True, db_index=True)
    state = models.CharField(max_length=12, choices=State, default=State.ACTIVE)
    # Its quarantine has been reviewed, and it has not been benchmarked since.
    reviewed = models.BooleanField(default=False)

    # It comes with Crux.
    is_shipped = models.BooleanField(default=False)
    # The version that the site's agents may load, and the roles and tasks which that fits.
    admitted = models.PositiveIntegerField(null=True)
    fits = models.JSONField(default=list)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("skill", args=[self.pk])

    @property
    def standing(self) -> str:
        return "unrated" if self.credit is None else written(self.credit)

    @property
    def latest(self) -> "SkillVersion":
        return self.versions.get(number=self.version)


class SkillVersion(AppendOnly):
    skill = models.ForeignKey(Skill, models.PROTECT, related_name="versions")
    number = models.PositiveIntegerField()
    digest = models.CharField(max_length=64)
    source = models.TextField()
    at = models.DateTimeField(default=clock.now)

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["skill", "number"], name="one_skill_version")
        ]


class Change(NewestFirst, AppendOnly):
    """A line of a skill's history."""

    skill = models.ForeignKey(Skill, models.PROTECT, related_name="changes")
    text = models.TextField()
    address = models.CharField(max_length=200, blank=True)
    at = models.DateTimeField(default=clock.now)


class Use(models.Model):
    """One person, or their agents, took it to run elsewhere on one day."""

    skill = models.ForeignKey(Skill, models.PROTECT, related_name="uses")
    person = models.ForeignKey(User, models.PROTECT, related_name="+")
    day = models.DateField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["skill", "person", "day"], name="one_use")]


class Load(models.Model):
    """One of the site's agents had it among its instructions, for its work in one stage."""

    version = models.ForeignKey(SkillVersion, models.PROTECT, related_name="loads")
    work = models.ForeignKey(Work, models.PROTECT, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["version", "work"], name="one_load")]


class BenchmarkAllowance(AppendOnly):
    """What the Senate lets Crux spend by itself in each cycle. The latest stands."""

    benchmarks = models.PositiveSmallIntegerField()
    tasks = models.PositiveSmallIntegerField()
    # For them all, in millionths of a dollar.
    money = models.BigIntegerField()
    at = models.DateTimeField(default=clock.now)


class CreditPolicy(AppendOnly):
    """What the Senate has set. Until it has, the defaults hold."""

    class Enforcement(models.TextChoices):
        OFF = "off", "Credit only informs"
        READ_ONLY = "read_only", "Credit breaks ties, and a skill near zero is read-only"
        QUARANTINE = "quarantine", "Credit breaks ties, and a skill near zero is quarantined"

    enforcement = models.CharField(max_length=12, choices=Enforcement, default=Enforcement.OFF)
    # In percent, for each cycle without revalidation.
    decay = models.PositiveSmallIntegerField(default=15)
    at = models.DateTimeField(default=clock.now)

    class Meta:
        db_table = "skills_regime"

    @property
    def is_enforced(self) -> bool:
        return self.enforcement != self.Enforcement.OFF


class Dividend(NewestFirst, AppendOnly):
    key = models.CharField(max_length=120, unique=True)
    person = models.ForeignKey(User, models.PROTECT, related_name="dividends")
    amount = models.BigIntegerField()
    reason = models.TextField()
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    at = models.DateTimeField(default=clock.now)

    @property
    def written(self) -> str:
        return written(self.amount)
