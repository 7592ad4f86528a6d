"""Points, questions and answers are sealed rows of the engine. These stand beside them."""

import secrets

from django.db import models

from arena.base.digests import random_key
from arena.base.ordering import OldestFirst
from arena.engine import Arena
from arena.people.models import User

# No vowels, so that it spells nothing, and nothing that is taken for something else from afar.
CODE_LETTERS = "BCDFGHJKMNPQRSTVWXYZ23456789"
CODE_LENGTH = 6


def new_code() -> str:
    while True:
        code = "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))
        if not Room.objects.filter(code=code).exists():
            return code


class Room(models.Model):
    arena = models.OneToOneField(Arena, models.PROTECT, primary_key=True, related_name="room")
    code = models.CharField(max_length=CODE_LENGTH, unique=True)
    is_locked = models.BooleanField(default=False)
    screens_questions = models.BooleanField(default=False)
    # By their labels: the question that fills the big screen, and those that are off every list.
    shown_question = models.CharField(max_length=16, blank=True)
    hidden_questions = models.JSONField(default=list)
    is_revealed = models.BooleanField(default=False)

    @property
    def spaced_code(self) -> str:
        return f"{self.code[:3]} {self.code[3:]}"


class RoomGuest(OldestFirst):
    """Someone with no account: one of the audience, or a speaker who was named on the spot."""

    room = models.ForeignKey(Room, models.PROTECT, related_name="guests")
    account = models.OneToOneField(User, models.PROTECT, related_name="+")
    # A digest of their browser's key, by which scanning again finds the same guest.
    phone = models.CharField(max_length=64, default=random_key)
    claimed_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")

    class Meta(OldestFirst.Meta):
        constraints = [models.UniqueConstraint(fields=["room", "phone"], name="one_guest_a_phone")]


class HeldQuestion(OldestFirst):
    """It waits for the chair, and enters the record only if it is let through."""

    room = models.ForeignKey(Room, models.PROTECT, related_name="held_questions")
    key = models.CharField(max_length=32, unique=True, default=random_key)
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    text = models.TextField()


class NotedLine(OldestFirst):
    """A point or a reply that someone heard. It enters the record when its speaker confirms it."""

    room = models.ForeignKey(Room, models.PROTECT, related_name="lines")
    key = models.CharField(max_length=32, unique=True, default=random_key)
    # The letter of the speaker's seat.
    speaker = models.CharField(max_length=2)
    noted_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    text = models.TextField()
    # For a reply: the label of what it answers, or the key of a line that has none yet.
    to = models.CharField(max_length=32, blank=True)
    move = models.CharField(max_length=12, blank=True)
