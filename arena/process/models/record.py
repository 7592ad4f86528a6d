"""What is permanent: sealed rows, and the chain of events that commits to each of them."""

from typing import Any, Self

from django.db import models

from arena.base import clock, plain_sql
from arena.base.append_only import AppendOnly
from arena.base.digests import digest, random_key, seal
from arena.base.ordering import OldestFirst
from arena.base.times import stamp
from arena.methods.arguments import ReplyLink
from arena.people.models import User
from arena.process.facts import ROUTINE, TAKING_TURNS
from arena.process.models.arenas import Arena
from arena.process.models.turns import Stage, Turn
from arena.spec import Terms
from arena.spec.sealing import row_digest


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
        return row_digest(self.header(), digest(self.digests))

    def append(self) -> Self:
        self.salts, self.digests = seal(self.parts())
        self.digest = self.computed_digest()
        return plain_sql.insert(self)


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
        # Every page looks for the latest of each, behind what may be thousands of votes.
        indexes = [
            models.Index(fields=["id"], condition=~models.Q(kind__in=kinds), name=name)
            for name, kinds in (("events_but_turns", TAKING_TURNS), ("unusual_events", ROUTINE))
        ]

    def parts(self) -> dict[str, Any]:
        return {**self.values, "@kind": self.kind, "@actor": self.actor_id, "@at": stamp(self.at)}

    def header(self) -> dict[str, Any]:
        return {"arena": self.arena_id, "sequence": self.sequence, "previous": self.previous}


class Version(Sealed):
    """The terms as they were proposed, or amended."""

    arena = models.ForeignKey(Arena, models.PROTECT, related_name="versions")
    number = models.PositiveIntegerField()
    # The version that was in force when this one was proposed.
    amends = models.PositiveIntegerField(null=True)
    rules = models.JSONField()
    reason = models.TextField(blank=True)
    author = models.ForeignKey(User, models.PROTECT, related_name="+")

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["arena", "number"], name="one_number")]

    @property
    def terms(self) -> Terms:
        return Terms.model_validate(self.rules)

    def parts(self) -> dict[str, Any]:
        return {
            "terms": self.rules,
            "reason": self.reason,
            "@number": self.number,
            "@amends": self.amends,
            "@author": self.author_id,
            "@at": stamp(self.at),
        }


class Contributions(models.QuerySet["Contribution"]):
    def standing(self) -> Self:
        """Those, sealed or not, that their authors have not replaced, unless struck."""
        kept = self.filter(replacement=None).exclude(turn__state=Turn.State.STRUCK)
        return kept.select_related("stage")

    def counted(self) -> Self:
        return self.standing().exclude(turn__state=Turn.State.SET_ASIDE)


class Contribution(OldestFirst, Sealed):
    """The submitted answer to a turn."""

    arena = models.ForeignKey(Arena, models.PROTECT, related_name="contributions")
    key = models.CharField(max_length=32, unique=True, default=random_key)
    turn = models.ForeignKey(Turn, models.PROTECT, related_name="contributions")
    stage = models.ForeignKey(Stage, models.PROTECT, related_name="contributions")
    item = models.PositiveIntegerField(null=True)
    role = models.CharField(max_length=40)
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    # The clerk who typed it in, if its author spoke it aloud.
    entered_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    # What stands for the author in a tally: a pseudonym, where the answer is shown under one.
    voice = models.CharField(max_length=24)
    late = models.BooleanField()
    values = models.JSONField()
    replaces = models.OneToOneField("self", models.PROTECT, null=True, related_name="replacement")

    objects = Contributions.as_manager()

    def parts(self) -> dict[str, Any]:
        return {
            **self.values,
            "@stage": self.stage.number,
            "@item": self.item,
            "@role": self.role,
            "@author": self.author_id,
            **({"@entered_by": self.entered_by_id} if self.entered_by_id else {}),
            "@voice": self.voice,
            "@at": stamp(self.at),
            "@late": self.late,
            "@replaces": self.replaces.digest if self.replaces else None,
        }


class Comment(OldestFirst, Sealed):
    """Words that are not the answer to a turn."""

    class Kind(models.TextChoices):
        QUESTION = "question"
        DISCUSSION = "discussion"
        REVIEW = "review"
        CRITIQUE = "critique"
        RULING = "ruling"
        NOTICE = "notice"
        # A participant's interests, as they wish a report to state them.
        DISCLOSURE = "disclosure"
        # These are about a contribution, and seen with it.
        CHECK = "check"
        CORRECTION = "correction"
        REPLY = "reply"
        # Sources for what was said aloud, which were added afterwards.
        CITATION = "citation"
        # These answer a point, or one another. A question can be on a point too.
        REBUT = "rebut"
        UNDERCUT = "undercut"
        CONCEDE = "concede"
        ASK = "ask"
        ANSWER = "answer"
        NARROW = "narrow"
        WITHDRAW = "withdraw"
        PUT = "put"

    # These stand in the transcript.
    OFFICIAL = (Kind.RULING, Kind.NOTICE)
    DISCUSSED = (Kind.DISCUSSION, Kind.REVIEW, Kind.CRITIQUE)

    arena = models.ForeignKey(Arena, models.PROTECT, related_name="comments")
    key = models.CharField(max_length=32, unique=True, default=random_key)
    kind = models.CharField(max_length=12, choices=Kind)
    about = models.ForeignKey(Contribution, models.PROTECT, null=True, related_name="comments")
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    # Shown in place of the name of an author who held a blind seat when they wrote it.
    alias = models.CharField(max_length=140, blank=True)
    # The number of the last stage that had opened, or 0.
    during = models.PositiveIntegerField()
    text = models.TextField()
    # For a check or a correction: the ref of the citation, and what was found.
    source = models.CharField(max_length=600, blank=True)
    verdict = models.CharField(max_length=20, blank=True)
    # Its place in an argument: its `label`, what it is `to`, and its `speaker`. The first reply to
    # an unmarked sentence has that `sentence`, as [field, start, end]. A question is put `for` a
    # speaker. A correction of one point, or a citation for one, has only `to`.
    thread = models.JSONField(default=dict)

    @property
    def restates(self) -> str:
        """The label of what it corrects or narrows."""
        is_again = self.kind in (self.Kind.CORRECTION, self.Kind.NARROW)
        return str(self.thread.get("to", "")) if is_again else ""

    @property
    def link(self) -> ReplyLink | None:
        return ReplyLink.of(self.thread, self.kind)

    def parts(self) -> dict[str, Any]:
        return {
            "text": self.text,
            **({"source": self.source, "verdict": self.verdict} if self.verdict else {}),
            **({"@thread": self.thread} if self.thread else {}),
            "@kind": self.kind,
            "@alias": self.alias,
            "@during": self.during,
            "@about": self.about.digest if self.about else None,
            "@author": self.author_id,
            "@at": stamp(self.at),
        }


class Snapshot(Sealed):
    """What a stage's judges may rely on: what was said, by digest, and its sources."""

    arena = models.ForeignKey(Arena, models.PROTECT, related_name="snapshots")
    stage = models.OneToOneField(Stage, models.PROTECT, related_name="snapshot")
    contributions = models.JSONField()
    corrections = models.JSONField()
    replies = models.JSONField(default=list)
    sources = models.JSONField()

    def parts(self) -> dict[str, Any]:
        return {
            "contributions": self.contributions,
            "corrections": self.corrections,
            **({"replies": self.replies} if self.replies else {}),
            "sources": self.sources,
            "@stage": self.stage.number,
            "@at": stamp(self.at),
        }


class Item(models.Model):
    """One version of something that is judged, or an exhibit. A later version keeps its number."""

    class State(models.TextChoices):
        JUDGED = "judged"
        OFFERED = "offered"
        ADMITTED = "admitted"
        REJECTED = "rejected"

    arena = models.ForeignKey(Arena, models.PROTECT, related_name="items")
    number = models.PositiveIntegerField()
    version = models.PositiveIntegerField(default=1)
    name = models.CharField(max_length=140, blank=True)
    text = models.TextField()
    state = models.CharField(max_length=10, choices=State, default=State.JUDGED)
    contribution = models.OneToOneField(
        Contribution, models.PROTECT, null=True, related_name="created"
    )

    class Meta:
        ordering = ["number", "version"]
        constraints = [
            models.UniqueConstraint(fields=["arena", "number", "version"], name="one_item")
        ]

    @property
    def is_exhibit(self) -> bool:
        return self.state != self.State.JUDGED

    @property
    def title(self) -> str:
        return f"{self.name}: {self.text}" if self.is_exhibit else self.text


class ItemChange(OldestFirst):
    """An item that an answer added, or a wording that it gave one. Its number is stored once.

    So the number outlasts whatever becomes of that answer's words.
    """

    arena = models.ForeignKey(Arena, models.PROTECT, related_name="item_changes")
    stage = models.ForeignKey(Stage, models.PROTECT, related_name="+")
    contribution = models.ForeignKey(Contribution, models.PROTECT, related_name="item_changes")
    # The key of the field that it is from.
    key = models.CharField(max_length=40)
    number = models.PositiveIntegerField()
    parent = models.PositiveIntegerField(null=True)
    text = models.TextField()
    details = models.JSONField()
