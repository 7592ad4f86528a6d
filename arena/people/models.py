from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.models import PermissionsMixin
from django.db import models
from django.urls import reverse

from arena.base import clock


class User(AbstractBaseUser, PermissionsMixin):
    """A member of this installation. A superuser is called an administrator."""

    email = models.EmailField(unique=True)
    name = models.CharField(max_length=120)
    affiliations = models.JSONField(default=list)
    orcid = models.CharField(max_length=19, blank=True)
    time_zone = models.CharField(max_length=64, blank=True)
    is_active = models.BooleanField(default=True)
    joined_at = models.DateTimeField(default=clock.now)

    objects = BaseUserManager["User"]()

    USERNAME_FIELD = "email"

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("person", args=[self.pk])


class Link(models.Model):
    """A one-time link. Only a digest of its secret is stored."""

    class Purpose(models.TextChoices):
        FOUNDING = "founding"
        INVITATION = "invitation"
        SEAT = "seat"
        RESET = "reset"

    purpose = models.CharField(max_length=12, choices=Purpose)
    digest = models.CharField(max_length=64, unique=True)
    note = models.CharField(max_length=120, blank=True)
    account = models.ForeignKey(User, models.PROTECT, null=True, related_name="reset_links")
    issued_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    issued_at = models.DateTimeField(default=clock.now)
    expires_at = models.DateTimeField()
    revoked_at = models.DateTimeField(null=True)
    used_at = models.DateTimeField(null=True)

    @property
    def ended(self) -> str | None:
        """How the link stopped working, if it has."""
        if self.used_at:
            return "used"
        if self.revoked_at:
            return "revoked"
        return "expired" if self.expires_at <= clock.now() else None
