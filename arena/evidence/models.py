"""The library. It holds what is published about a source, and never where it was cited."""

from django.db import models

from arena.base import clock
from arena.base.digests import random_key
from arena.base.fulltext import Searchable
from arena.base.ordering import NewestFirst
from arena.evidence.works import SourceStanding
from arena.people.models import User


class Source(Searchable):
    """One work. Its details are a service's if one has found it, and otherwise as typed."""

    title = models.TextField(blank=True)
    authors = models.JSONField(default=list)
    year = models.PositiveIntegerField(null=True)
    venue = models.TextField(blank=True)
    design = models.CharField(max_length=30, blank=True, default="")
    is_preprint = models.BooleanField(default=False)
    trials = models.JSONField(default=list)
    found_by = models.CharField(max_length=40, blank=True)
    standing = models.CharField(max_length=24, choices=SourceStanding, blank=True, db_index=True)
    notices = models.JSONField(default=list)
    # Its standing has worsened, and those who cited it have yet to be told.
    is_news = models.BooleanField(default=False, db_index=True)
    troubled_at = models.DateTimeField(null=True)
    # A `Work`, as someone typed or imported it.
    typed = models.JSONField(null=True)
    # Who put it in the library for every member. With nobody, it shows only where it is cited.
    listed_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    checked_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    checked_at = models.DateTimeField(null=True)


class Name(models.Model):
    """One identifier of a source, with the last answer about it. That answer is the cache."""

    class State(models.TextChoices):
        UNKNOWN = "", "not looked up"
        WAITING = "waiting", "not looked up yet"
        UNREACHABLE = "unreachable", "not looked up yet"
        ELSEWHERE = "elsewhere", "registered with another agency"
        ABSENT = "absent", "not found"
        FOUND = "found", "found"

    class Urgency(models.IntegerChoices):
        PASTED = 0
        IMPORTED = 1
        RECHECK = 2

    ref = models.CharField(max_length=600, unique=True)
    key = models.CharField(max_length=24, unique=True)
    source = models.ForeignKey(Source, models.PROTECT, related_name="names")
    state = models.CharField(max_length=12, choices=State, blank=True)
    reply = models.JSONField(null=True)
    answered_by = models.CharField(max_length=40, blank=True)
    answered_at = models.DateTimeField(null=True)
    # Which question is to be asked about it next, and when.
    ask = models.CharField(max_length=12, blank=True)
    due_at = models.DateTimeField(null=True)
    urgency = models.PositiveSmallIntegerField(choices=Urgency, default=Urgency.PASTED)
    failures = models.PositiveIntegerField(default=0)
    problem = models.CharField(max_length=200, blank=True)
    # It has been cited, so it is checked again for as long as the site runs.
    watched = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]
        indexes = [models.Index(fields=["ask", "urgency", "due_at"], name="lookups_due")]


class Service(models.Model):
    """When it may next be called, by any worker."""

    name = models.CharField(max_length=12, primary_key=True)
    free_at = models.DateTimeField(default=clock.now)
    failures = models.PositiveIntegerField(default=0)


class Import(NewestFirst):
    """A reference file on its way in. It is entered in parts, so a crash loses none of it."""

    key = models.CharField(max_length=32, unique=True, default=random_key)
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    name = models.CharField(max_length=200)
    # Empty where a command has the file, and no worker is needed.
    digest = models.CharField(max_length=64, blank=True)
    at = models.DateTimeField(default=clock.now)
    total = models.PositiveIntegerField(null=True)
    done = models.PositiveIntegerField(default=0)
    added = models.PositiveIntegerField(default=0)
    known = models.PositiveIntegerField(default=0)
    faults = models.JSONField(default=list)
    finished_at = models.DateTimeField(null=True)

    def get_absolute_url(self) -> str:
        return f"/evidence/imports/{self.key}/"

    @property
    def left_out(self) -> int:
        return self.done - self.added - self.known


class Cleaning(models.Model):
    """What came of cleaning an upload: of active content, or for a blind answer, of names too."""

    original = models.CharField(max_length=64)
    blind = models.BooleanField()
    # The digest and size of the copy. With none, the original is served.
    copy = models.CharField(max_length=64, blank=True)
    size = models.PositiveBigIntegerField(default=0)
    # The usual extension for its type.
    suffix = models.CharField(max_length=8, blank=True)
    was_active = models.BooleanField(default=False)
    # What the copy still says, in which the uploader's name is looked for.
    text = models.TextField(blank=True)
    problem = models.TextField(blank=True)
    overran = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["original", "blind"], name="one_cleaning")]


class Ask(models.Model):
    """An identifier has become known somewhere, and is looked up afresh for that place.

    Until then the place is shown nothing about it. An answer that came at once, from the cache,
    would tell that somebody had typed it elsewhere.
    """

    name = models.ForeignKey(Name, models.CASCADE, related_name="asks")
    # One person's drafts, one arena, or with neither, the list that every member sees.
    person = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    arena = models.PositiveIntegerField(null=True)
    at = models.DateTimeField(default=clock.now, db_index=True)
    # Only a person's is kept once it is answered.
    answered = models.BooleanField(default=False)
    # The last failure since it was asked.
    problem = models.CharField(max_length=200, blank=True)


class OpenText(models.Model):
    """A paper's full text. Only one whose licence lets anyone copy it is kept."""

    digest = models.CharField(max_length=64, unique=True)
    pmc = models.CharField(max_length=20)
    # A `Paper`, which is kept as it was read so that its digest lasts.
    paper = models.JSONField()
    # Its copyright line, as it gives it.
    credit = models.TextField(blank=True)
    at = models.DateTimeField(default=clock.now)


class TextAsk(models.Model):
    """A source's full text is wanted by one person, or in one arena, with the answer.

    Like an `Ask`, each is answered afresh, so that nobody can tell what is read elsewhere.
    """

    ref = models.CharField(max_length=600, db_index=True)
    person = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    arena = models.PositiveIntegerField(null=True)
    at = models.DateTimeField(default=clock.now)
    due_at = models.DateTimeField(null=True, db_index=True)
    failures = models.PositiveIntegerField(default=0)
    problem = models.CharField(max_length=200, blank=True)
    text = models.ForeignKey(OpenText, models.PROTECT, null=True, related_name="asks")
    # Where it can be read, and under which licence, whether or not it may be kept.
    pmc = models.CharField(max_length=20, blank=True)
    licence = models.CharField(max_length=40, blank=True)
    # It is answered, and the arena's unchecked quotations have yet to be tried against it.
    is_news = models.BooleanField(default=False, db_index=True)
