from django.db import models

from arena.base import clock
from arena.base.digests import random_key
from arena.engine import models as engine
from arena.people.models import User


class OutsideSearch(models.Model):
    """One person's search of the services. Nobody else sees it, and it is kept for a day."""

    key = models.CharField(max_length=32, unique=True, default=random_key)
    person = models.ForeignKey(User, models.CASCADE, related_name="+")
    # A `LiteratureQuery`.
    query = models.JSONField()
    at = models.DateTimeField(default=clock.now, db_index=True)


class ServiceAnswer(models.Model):
    class State(models.TextChoices):
        WAITING = "waiting"
        ASKED = "asked"
        ANSWERED = "answered"
        FAILED = "failed"

    search = models.ForeignKey(OutsideSearch, models.CASCADE, related_name="answers")
    service = models.CharField(max_length=12)
    state = models.CharField(max_length=12, choices=State, default=State.WAITING, db_index=True)
    total = models.PositiveBigIntegerField(default=0)
    # Each a `Publication`, the best first.
    works = models.JSONField(default=list)
    # Why it failed, or what it searched for instead.
    note = models.TextField(blank=True)

    class Meta:
        ordering = ["pk"]


class AttachedPaper(models.Model):
    """Someone's own copy of a source, in one arena. It is no part of the record."""

    key = models.CharField(max_length=32, unique=True, default=random_key)
    upload = models.OneToOneField(engine.Upload, models.CASCADE, related_name="paper")
    ref = models.CharField(max_length=600)
    # A `Paper`, and the digest of its text.
    paper = models.JSONField()
    digest = models.CharField(max_length=64)
    # Publishers stamp a PDF with who fetched it, so one from a blind seat is for that seat alone.
    is_shared = models.BooleanField()
    # A stranger's copy can be read, and decides nothing about anybody else's quotation.
    from_participant = models.BooleanField()

    class Meta:
        ordering = ["pk"]
