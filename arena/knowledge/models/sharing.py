"""What a person writes outside any arena, and shows to an audience of their choosing."""

from django.db import models

from arena.people.models import Lab


class Shared(models.Model):
    """Each kind adds its `owner`. `knowledge.access.shared_with` says who sees it."""

    class Audience(models.TextChoices):
        PRIVATE = "private", "Only me"
        LAB = "lab", "A lab"
        MEMBERS = "members", "Every member of this site"
        PUBLIC = "public", "Anyone, signed in or not"

    audience = models.CharField(max_length=10, choices=Audience, blank=True)
    lab = models.ForeignKey(Lab, models.PROTECT, null=True, related_name="+")
    # A moderator's reason for keeping it to its owner.
    withheld = models.TextField(blank=True)

    class Meta:
        abstract = True

    @property
    def audience_key(self) -> str:
        """As forms and the API give it, such as `members` or `lab:3`."""
        return f"lab:{self.lab_id}" if self.lab_id else self.audience

    @property
    def seen_by(self) -> str:
        if self.lab:
            return self.lab.name
        return "its owner" if self.audience == "private" else self.get_audience_display().lower()
