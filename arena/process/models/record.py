"""What is permanent: sealed rows, and the chain of events that commits to each of them."""

from datetime import UTC, datetime
from typing import Any, Self

from django.db import models

from arena.base import clock
from arena.base.append_only import AppendOnly
from arena.base.digests import broken_seals, digest, random_key, seal
from arena.people.models import User
from arena.process.models.arenas import Arena
from arena.process.models.turns import Stage, Turn


def stamp(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="microseconds")


class Sealed(AppendOnly):
    """A row with a salted digest for each of its parts, and one digest over those.

    So one part can be shown and checked while another is withheld.
    """

    at = models.DateTimeField(default=clock.now)
    salts = models.JSONField()
    digests = models.JSONField()
    digest = models.CharField(max_length=64)

    class Meta:
        abstract = True

    def parts(self) -> dict[str, Any]:
        """What is sealed. A name with "@" is about the row, and any other is its content."""
        raise NotImplementedError

    def header(self) -> dict[str, Any]:
        """What the digest covers in the clear."""
        return {}

    def computed_digest(self) -> str:
        return digest({**self.header(), "parts": self.digests})

    def append(self) -> Self:
        self.salts, self.digests = seal(self.parts())
        self.digest = self.computed_digest()
        self.save(force_insert=True)
        return self

    def altered_parts(self) -> list[str]:
        broken = broken_seals(self.parts(), self.salts, self.digests)
        return broken or ([] if self.computed_digest() == self.digest else ["@digest"])


class Event(Sealed):
    """One line of an arena's record. Its digest covers that of the line before."""

    arena = models.ForeignKey(Arena, models.PROTECT, related_name="events")
    sequence = models.PositiveIntegerField()
    previous = models.CharField(max_length=64, blank=True)
    kind = models.CharField(max_length=40)
    actor = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    values = models.JSONField()

    class Meta:
        ordering = ["sequence"]
        constraints = [models.UniqueConstraint(fields=["arena", "sequence"], name="no_forks")]

    def parts(self) -> dict[str, Any]:
        return {**self.values, "@kind": self.kind, "@actor": self.actor_id, "@at": stamp(self.at)}

    def header(self) -> dict[str, Any]:
        return {"arena": self.arena_id, "sequence": self.sequence, "previous": self.previous}


class Contribution(Sealed):
    """The submitted answer to a turn."""

    arena = models.ForeignKey(Arena, models.PROTECT, related_name="contributions")
    key = models.CharField(max_length=32, unique=True, default=random_key)
    turn = models.ForeignKey(Turn, models.PROTECT, related_name="contributions")
    stage = models.ForeignKey(Stage, models.PROTECT, related_name="contributions")
    item = models.PositiveIntegerField(null=True)
    role = models.CharField(max_length=40)
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    voice = models.CharField(max_length=24)
    pseudonym = models.PositiveIntegerField()
    late = models.BooleanField()
    values = models.JSONField()
    replaces = models.OneToOneField("self", models.PROTECT, null=True, related_name="replacement")

    class Meta:
        ordering = ["pk"]

    def parts(self) -> dict[str, Any]:
        return {
            **self.values,
            "@stage": self.stage.number,
            "@item": self.item,
            "@role": self.role,
            "@author": self.author_id,
            "@voice": self.voice,
            "@pseudonym": self.pseudonym,
            "@at": stamp(self.at),
            "@late": self.late,
            "@replaces": self.replaces.digest if self.replaces else None,
        }


class Comment(Sealed):
    """Words beside the transcript: a question, or an author's correction of a contribution."""

    class Kind(models.TextChoices):
        QUESTION = "question"
        CORRECTION = "correction"

    arena = models.ForeignKey(Arena, models.PROTECT, related_name="comments")
    key = models.CharField(max_length=32, unique=True, default=random_key)
    kind = models.CharField(max_length=12, choices=Kind)
    about = models.ForeignKey(Contribution, models.PROTECT, null=True, related_name="comments")
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    text = models.TextField()

    class Meta:
        ordering = ["pk"]

    def parts(self) -> dict[str, Any]:
        return {
            "text": self.text,
            "@kind": self.kind,
            "@about": self.about.digest if self.about else None,
            "@author": self.author_id,
            "@at": stamp(self.at),
        }


class Snapshot(Sealed):
    """What a stage's judges may rely on: contributions and corrections by digest, and sources."""

    arena = models.ForeignKey(Arena, models.PROTECT, related_name="snapshots")
    stage = models.OneToOneField(Stage, models.PROTECT, related_name="snapshot")
    contributions = models.JSONField()
    corrections = models.JSONField()
    sources = models.JSONField()

    def parts(self) -> dict[str, Any]:
        return {
            "contributions": self.contributions,
            "corrections": self.corrections,
            "sources": self.sources,
            "@stage": self.stage.number,
            "@at": stamp(self.at),
        }


class Outcome(models.Model):
    class State(models.TextChoices):
        FINAL = "final", "Final"

    arena = models.ForeignKey(Arena, models.PROTECT, related_name="outcomes")
    state = models.CharField(max_length=12, choices=State)
    decision = models.TextField()
    at = models.DateTimeField(default=clock.now)

    class Meta:
        ordering = ["pk"]


class Result(Sealed):
    """A rule's figures, from the answers up to `stage`: a tally, or a part of an outcome."""

    arena = models.ForeignKey(Arena, models.PROTECT, related_name="results")
    stage = models.ForeignKey(Stage, models.PROTECT, related_name="results")
    outcome = models.ForeignKey(Outcome, models.PROTECT, null=True, related_name="results")
    key = models.CharField(max_length=40)
    figures = models.JSONField()

    class Meta:
        ordering = ["pk"]

    def parts(self) -> dict[str, Any]:
        return {
            "figures": self.figures,
            "@result": self.key,
            "@stage": self.stage.number,
            "@of_outcome": self.outcome_id is not None,
            "@at": stamp(self.at),
        }
