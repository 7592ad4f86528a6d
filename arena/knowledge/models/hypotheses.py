"""A hypothesis stores no state. Each viewer's comes from the arenas that they may see."""

from django.db import models
from django.urls import reverse

from arena.base import clock
from arena.base.ordering import OldestFirst
from arena.engine import Arena, Outcome
from arena.evidence.claims import Claim
from arena.knowledge.models.sharing import Shared
from arena.people.models import User


class Tier(models.IntegerChoices):
    PROPOSED = 0, "proposed"
    DEBATED = 1, "debated"
    VALIDATED = 2, "validated"


class Hypothesis(Shared):
    """One that began with an arena has no owner, audience or words: it has that arena's."""

    owner = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    request_key = models.CharField(max_length=100, blank=True)
    statement = models.TextField(blank=True)
    background = models.TextField(blank=True)
    written_at = models.DateTimeField(null=True)

    def get_absolute_url(self) -> str:
        return reverse("hypothesis", args=[self.pk])


class FindingBasis(models.TextChoices):
    """What a finding rests on. Only an independent or an adopted one changes its hypothesis."""

    INDEPENDENT = "independent", "independent people argued both sides and judged"
    UNJUDGED = "unjudged", "nobody judged it"
    ONE_SIDED = "one_sided", "one side or both went unargued"
    UNCHECKED = "unchecked", "it was not appraised by two other people"
    AGENTS = "agents", "AI agents argued a side or judged, and no person has adopted it"
    ADOPTED = "adopted", "AI agents argued a side or judged, and a person adopted it"
    SAME_PERSON = "same_person", "one person, or their agents, took more than one part"


SHARED = (FindingBasis.INDEPENDENT, FindingBasis.ADOPTED)


class Inquiry(OldestFirst):
    """One arena's test of a hypothesis, and once its outcome is final, what that found."""

    hypothesis = models.ForeignKey(Hypothesis, models.PROTECT, related_name="inquiries")
    arena = models.OneToOneField(Arena, models.PROTECT, related_name="inquiry")
    # It was opened to contest a promotion.
    contests = models.BooleanField(default=False)

    outcome = models.OneToOneField(Outcome, models.PROTECT, null=True, related_name="+")
    found_at = models.DateTimeField(null=True)
    # How many findings, and how many steps, the hypothesis had before this one.
    findings_before = models.PositiveIntegerField(default=0)
    steps_before = models.PositiveIntegerField(default=0)
    assessed = models.BooleanField(default=False)
    footing = models.CharField(max_length=12, choices=FindingBasis, blank=True)
    # Who assessed it, unless their name is hidden.
    judge = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    # Who vouches for what agents found, and why.
    adopted_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    adopted_because = models.TextField(blank=True)
    # Out of 100, and from 0 to 1, as they are shown. Either is empty if it could not be given.
    probability = models.CharField(max_length=20, blank=True)
    composite = models.CharField(max_length=20, blank=True)
    # Each dimension's label and score.
    scores = models.JSONField(default=list)
    verdict = models.CharField(max_length=40, blank=True)
    action = models.CharField(max_length=40, blank=True)

    @property
    def is_shared(self) -> bool:
        return bool(self.outcome_id) and self.footing in SHARED

    @property
    def summary(self) -> str:
        if not self.assessed:
            return "no synthesis"
        odds = f"{self.probability}% likely" if self.probability else "insufficient evidence"
        return ", ".join(filter(None, [odds, self.verdict]))

    @property
    def upholds(self) -> bool:
        if self.verdict:
            return self.verdict == "supported"
        return not self.is_unresolved and float(self.probability) > 50

    @property
    def is_unresolved(self) -> bool:
        """With no verdict, it goes by whether the probability is in the middle third."""
        if self.verdict:
            return self.verdict == "unresolved"
        return not self.probability or 100 < 3 * float(self.probability) < 200


class Step(models.Model):
    """A change of tier. It is seen with its arena, if it has one."""

    class Kind(models.TextChoices):
        """Each viewer's tier differs, so a step says what it does to whatever that is."""

        AT_LEAST = "at_least"
        AT_MOST = "at_most"
        ONE_LOWER = "one_lower"
        # The Senate's. Any other rests on its arena's finding, and goes if that does.
        EXACTLY = "exactly"

    hypothesis = models.ForeignKey(Hypothesis, models.PROTECT, related_name="steps")
    number = models.PositiveIntegerField()
    arena = models.ForeignKey(Arena, models.PROTECT, null=True, related_name="+")
    tier = models.PositiveSmallIntegerField(choices=Tier)
    kind = models.CharField(max_length=10, choices=Kind)
    reason = models.TextField()
    at = models.DateTimeField(default=clock.now)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["hypothesis", "number"], name="one_step")]

    def after(self, tier: int) -> Tier:
        moved: dict[str, int] = {
            self.Kind.AT_LEAST: max(tier, self.tier),
            self.Kind.AT_MOST: min(tier, self.tier),
            self.Kind.ONE_LOWER: max(tier - 1, Tier.PROPOSED),
            self.Kind.EXACTLY: self.tier,
        }
        return Tier(moved[self.kind])


class Edge(models.Model):
    """A causal claim that a final synthesis confirmed."""

    inquiry = models.ForeignKey(Inquiry, models.PROTECT, related_name="edges")
    cause = models.TextField()
    relation = models.CharField(max_length=12)
    effect = models.TextField()
    wording = models.TextField(blank=True)
    # The two as they are compared, with a line end between them.
    ends = models.TextField(db_index=True)
    turn = models.CharField(max_length=32)
    where = models.CharField(max_length=200)
    refs = models.JSONField()
    contested = models.BooleanField()

    class Meta:
        ordering = ["inquiry", "pk"]

    @property
    def claim(self) -> Claim:
        return Claim(self.cause, self.relation, self.effect, tuple(self.refs), self.wording)
