"""Money is in millionths of a dollar."""

from django.db import models

from arena.base import clock
from arena.base.append_only import AppendOnly
from arena.base.digests import random_key
from arena.base.ordering import OldestFirst
from arena.engine import Arena, Stage
from arena.people.models import User

PER_DOLLAR = 10**6


def dollars(amount: int) -> str:
    has_part_of_a_cent = amount < PER_DOLLAR and amount % (PER_DOLLAR // 100)
    return f"${amount / PER_DOLLAR:,.{4 if has_part_of_a_cent else 2}f}"


class StoredProvider(models.Model):
    """One that an administrator set up on the page."""

    name = models.CharField(max_length=40, unique=True)
    url = models.CharField(max_length=300)
    # Encrypted together with the address that it was given for.
    encrypted_key = models.TextField(blank=True)


class AgentVersion(AppendOnly):
    """It has an account of its own, so a seat and every answer name one exact version."""

    account = models.OneToOneField(User, models.PROTECT, related_name="+")
    name = models.CharField(max_length=100)
    number = models.PositiveIntegerField()
    # The shipped instructions that it has, if it has not its own.
    persona = models.CharField(max_length=20, blank=True)
    provider = models.CharField(max_length=40)
    family = models.CharField(max_length=40)
    model = models.CharField(max_length=200)
    instructions = models.TextField()
    temperature = models.FloatField(null=True)
    max_tokens = models.PositiveIntegerField()
    # For a million tokens.
    input_price = models.BigIntegerField()
    output_price = models.BigIntegerField()
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    at = models.DateTimeField(default=clock.now)

    class Meta:
        ordering = ["name", "-number"]
        constraints = [models.UniqueConstraint(fields=["name", "number"], name="one_agent_version")]

    def cost(self, input_tokens: int, output_tokens: int) -> int:
        """Rounded up."""
        return -(-(input_tokens * self.input_price + output_tokens * self.output_price) // 10**6)

    @property
    def prices(self) -> str:
        return f"{dollars(self.input_price)} in and {dollars(self.output_price)} out"


class Work(models.Model):
    """What one agent has to do in one stage."""

    class State(models.TextChoices):
        QUEUED = "queued", "is about to start"
        WORKING = "working", "is working"
        RETRYING = "retrying", "will try again shortly"
        STUCK = "stuck", "has stopped"
        IDLE = "idle", "has nothing to do"

    stage = models.ForeignKey(Stage, models.PROTECT, related_name="+")
    agent = models.ForeignKey(AgentVersion, models.PROTECT, related_name="+")
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED)
    # When it is next to be taken up. While it is worked on, that is when its worker counts as dead.
    due_at = models.DateTimeField(null=True, db_index=True)
    # Changes whenever it is woken, so that a worker does not put to rest what has come up since.
    wakings = models.PositiveIntegerField(default=0)
    failures = models.PositiveIntegerField(default=0)
    problem = models.CharField(max_length=300, blank=True)
    # The labels of the points and replies that it has been asked to answer. None is put twice.
    put_to_it = models.JSONField(default=list)
    # A person has replied during this stage, so it answers without waiting for a turn.
    is_addressed = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["stage", "agent"], name="one_work")]


class Call(OldestFirst):
    """One request to a model. Until its reply is in, its cost is the most that it could be."""

    key = models.CharField(max_length=32, unique=True, default=random_key)
    # None for the test of a model, which comes before its agents.
    agent = models.ForeignKey(AgentVersion, models.PROTECT, null=True, related_name="+")
    arena = models.ForeignKey(Arena, models.PROTECT, null=True, related_name="+")
    # The turn that it was for, or else the key of whatever an upper package made it for.
    work = models.ForeignKey(Work, models.PROTECT, null=True, related_name="calls")
    about = models.CharField(max_length=32, blank=True, db_index=True)
    at = models.DateTimeField(default=clock.now, db_index=True)
    # Each message, as who said it and what.
    input = models.JSONField()
    output = models.TextField(blank=True)
    reported_model = models.CharField(max_length=200, blank=True)
    input_tokens = models.PositiveIntegerField(default=0)
    output_tokens = models.PositiveIntegerField(default=0)
    # Those of the output that went on reasoning, where the provider says.
    reasoning_tokens = models.PositiveIntegerField(default=0)
    cost = models.BigIntegerField()
    milliseconds = models.PositiveIntegerField(null=True)
    failure = models.CharField(max_length=300, blank=True)

    @property
    def price(self) -> str:
        return dollars(self.cost)


class ResearchStep(OldestFirst):
    """One search of an agent's, or one reading."""

    class Kind(models.TextChoices):
        SEARCH = "search", "searched for"
        CONTRARY = "contrary", "searched for null and contrary results on"
        READ = "read", "read for"

    work = models.ForeignKey(Work, models.PROTECT, related_name="steps")
    kind = models.CharField(max_length=10, choices=Kind)
    words = models.TextField()
    where = models.CharField(max_length=40, blank=True)
    # The `ref` and `name` of each source that it was shown, and how many `passages` of it.
    sources = models.JSONField(default=list)


class StressTest(models.Model):
    """A debate that one person set the four personas to play."""

    arena = models.OneToOneField(Arena, models.PROTECT, related_name="+")
    is_stopped = models.BooleanField(default=False)
