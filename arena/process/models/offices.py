"""Who holds an office, and who has a conflict. Both decide what a person may see and do."""

from django.db import models
from django.db.models import Q

from arena.base import clock
from arena.base.digests import random_key
from arena.base.ordering import NewestFirst, OldestFirst
from arena.people.models import User
from arena.process.models.arenas import Arena
from arena.process.models.turns import Seat
from arena.spec import RoleRef


class Office(NewestFirst):
    """Held in one arena, or with none in all of them. An ended one stays, as its own history."""

    class Kind(models.TextChoices):
        CLERK = RoleRef.CLERK.value, "Clerk"
        CONFLICT_OFFICER = RoleRef.CONFLICT_OFFICER.value, "Conflict officer"
        OMBUDSPERSON = RoleRef.OMBUDSPERSON.value, "Ombudsperson"
        MODERATOR = RoleRef.MODERATOR.value, "Moderator"
        WALLET_STEWARD = RoleRef.WALLET_STEWARD.value, "Wallet steward"

    holder = models.ForeignKey(User, models.PROTECT, related_name="offices")
    kind = models.CharField(max_length=40, choices=Kind)
    arena = models.ForeignKey(Arena, models.PROTECT, null=True, related_name="offices")
    given_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    given_at = models.DateTimeField(default=clock.now)
    reason = models.TextField()
    ended_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    ended_at = models.DateTimeField(null=True)
    end_reason = models.TextField(blank=True)


class Conflict(OldestFirst):
    """One case, about one person, in a whole arena or on one item. No event holds its words."""

    class State(models.TextChoices):
        SUGGESTED = "suggested", "Suggested"
        DISCLOSED = "disclosed", "Disclosed"
        PROPOSED = "proposed", "Awaiting a ruling"
        CLEARED = "cleared", "Cleared"
        MITIGATED = "mitigated", "Mitigated"
        RECUSED = "recused", "Recused"
        # Its person left without having judged.
        LAPSED = "lapsed", "Lapsed"

    class Source(models.TextChoices):
        CRUX = "crux", "Suggested by Crux"
        SELF = "self", "Their own disclosure"
        OTHER = "other", "Reported by someone else"

    class Remedy(models.TextChoices):
        MITIGATE = "mitigate", "Mitigation"
        RECUSE = "recuse", "Recusal"

    PENDING = (State.DISCLOSED, State.PROPOSED)
    OPEN = (State.SUGGESTED, *PENDING)
    # The cases of which `bars` holds, as a filter.
    BARRING = Q(state=State.RECUSED) | Q(state__in=PENDING, arena__high_stakes=True)

    key = models.CharField(max_length=32, unique=True, default=random_key)
    arena = models.ForeignKey(Arena, models.PROTECT, related_name="conflicts")
    # Until someone follows the link to `seat`, a case about its holder has no person.
    person = models.ForeignKey(User, models.PROTECT, null=True, related_name="conflicts")
    seat = models.ForeignKey(Seat, models.PROTECT, null=True, related_name="conflicts")
    item = models.PositiveIntegerField(null=True)
    source = models.CharField(max_length=10, choices=Source)
    state = models.CharField(max_length=10, choices=State, db_index=True)
    details = models.TextField(blank=True)
    # It was opened while there was a conflict officer, so no presiding officer ever stands in.
    for_officers = models.BooleanField(default=False)
    # What Crux has already suggested, so that a cleared case does not come back.
    signs = models.JSONField(default=list)
    opened_at = models.DateTimeField(default=clock.now)
    remedy = models.CharField(max_length=10, choices=Remedy, blank=True)
    # What the officer wrote for whoever rules, who does not see the details.
    proposal = models.TextField(blank=True)
    # Each step, as {"at", "by", "did", "reason"}.
    trail = models.JSONField(default=list)

    def concerns(self, person: User | None) -> bool:
        return bool(person and self.person and self.person.principal == person.principal)

    @property
    def bars(self) -> bool:
        """Whether it shuts its person out, for good or until the ruling."""
        suspended = self.state in self.PENDING and self.arena.high_stakes
        return suspended or self.state == self.State.RECUSED

    @property
    def blocks(self) -> bool:
        """Whether judging waits for it. A whole lab shares one address, so a hint seldom does."""
        return self.state in (self.OPEN if self.arena.high_stakes else self.PENDING)
