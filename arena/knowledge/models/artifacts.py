"""The other things that arenas are about."""

from django.db import models
from django.urls import reverse

from arena.base import clock
from arena.base.digests import random_key
from arena.base.fulltext import Searchable
from arena.base.ordering import NewestFirst, OldestFirst
from arena.engine import Arena
from arena.knowledge.models.hypotheses import Hypothesis
from arena.knowledge.models.sharing import Shared
from arena.people.models import User


class Artifact(NewestFirst, Searchable, Shared):
    class Kind(models.TextChoices):
        CLAIM = "claim"
        KNOWLEDGE_GAP = "knowledge_gap", "Knowledge gap"
        TARGET = "target"
        DESIGN_BRIEF = "design_brief", "Design brief"
        BENCHMARK = "benchmark", "Benchmark or scorecard"
        METHOD = "method"
        DATASET = "dataset"
        ANALYSIS = "analysis"
        PROTOCOL = "protocol"
        DESIGN = "design"

    kind = models.CharField(max_length=20, choices=Kind)
    owner = models.ForeignKey(User, models.PROTECT, related_name="artifacts")
    request_key = models.CharField(max_length=100, default=random_key)
    # These are its latest version's. The search text is casefolded.
    version = models.PositiveIntegerField(default=0)
    title = models.TextField()

    def __str__(self) -> str:
        return f"{self.get_kind_display()}: {self.title}"

    def get_absolute_url(self) -> str:
        return reverse("artifact", args=[self.pk])


class ArtifactVersion(models.Model):
    artifact = models.ForeignKey(Artifact, models.PROTECT, related_name="versions")
    number = models.PositiveIntegerField()
    title = models.TextField()
    text = models.TextField()
    note = models.TextField(blank=True)
    # If the report-writer of an arena's outcome wrote it: which arena, and who that is.
    arena = models.ForeignKey(Arena, models.PROTECT, null=True, related_name="+")
    by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    at = models.DateTimeField(default=clock.now)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["artifact", "number"], name="one_revision")]


class ArtifactLink(models.Model):
    """From an artifact to another, or to a hypothesis. It shows to those who can see both."""

    class Relation(models.TextChoices):
        SUPPORTS = "supports", "supports"
        CONTRADICTS = "contradicts", "contradicts"
        TESTS = "tests", "tests"
        ADDRESSES = "addresses", "addresses"
        USES = "uses", "uses"
        DERIVES_FROM = "derives_from", "derives from"

    artifact = models.ForeignKey(Artifact, models.PROTECT, related_name="links")
    relation = models.CharField(max_length=20, choices=Relation)
    target = models.ForeignKey(Artifact, models.PROTECT, null=True, related_name="links_in")
    hypothesis = models.ForeignKey(Hypothesis, models.PROTECT, null=True, related_name="links")
    at = models.DateTimeField(default=clock.now)

    class Meta:
        db_table = "knowledge_link"
        ordering = ["pk"]


class Replication(OldestFirst):
    """A reviewer's report on one version of an analysis."""

    version = models.ForeignKey(ArtifactVersion, models.PROTECT, related_name="replications")
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    verdict = models.CharField(max_length=20)
    text = models.TextField()
    at = models.DateTimeField(default=clock.now)


class About(models.Model):
    """An arena's subject, in the version that it had when the arena took it up."""

    arena = models.ForeignKey(Arena, models.PROTECT, related_name="abouts")
    version = models.ForeignKey(ArtifactVersion, models.PROTECT, related_name="abouts")
