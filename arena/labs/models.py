"""A request to publish one of a lab's arenas. Labs and their members are in `arena.people`."""

from django.db import models

from arena.base import clock
from arena.base.ordering import OldestFirst
from arena.engine import Arena
from arena.people.models import User


class PublicationRequest(OldestFirst):
    class State(models.TextChoices):
        OPEN = "open"
        PUBLISHED = "published"
        REFUSED = "refused"
        WITHDRAWN = "withdrawn"

    arena = models.ForeignKey(Arena, models.PROTECT, related_name="publication_requests")
    # Who would then see it.
    audience = models.CharField(max_length=10)
    asked_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    asked_at = models.DateTimeField(default=clock.now)
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    ended_at = models.DateTimeField(null=True)

    class Meta(OldestFirst.Meta):
        constraints = [
            models.UniqueConstraint(
                fields=["arena"], condition=models.Q(state="open"), name="one_open_publication"
            )
        ]

    @property
    def readers(self) -> str:
        return "anyone" if self.audience == Arena.Audience.PUBLIC else "every member of this site"


class PublicationConsent(OldestFirst):
    """One participant's answer, which only they read. An owner answers for their agents."""

    request = models.ForeignKey(PublicationRequest, models.PROTECT, related_name="consents")
    person = models.ForeignKey(User, models.PROTECT, related_name="publication_consents")
    # None until they answer.
    agrees = models.BooleanField(null=True)
    answered_at = models.DateTimeField(null=True)

    class Meta(OldestFirst.Meta):
        constraints = [models.UniqueConstraint(fields=["request", "person"], name="asked_once")]
