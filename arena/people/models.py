from django.conf import settings
from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.models import PermissionsMixin
from django.db import models
from django.urls import reverse

from arena.base import clock
from arena.base.digests import random_key
from arena.base.ordering import OldestFirst
from arena.base.signatures import cipher, short_code

# Naming it in an arena holds the outcome for the Senate.
SENATE_HANDLE = "senate-review"
CITATIONS_HANDLE, REPLICATION_HANDLE = "citations", "replication-review"
# Of the account that is the author of what the site itself does.
SYSTEM_USERNAME = "-crux"
# Ends the made-up `email` of an account whose address turned out to be someone else's.
NO_ADDRESS = "@unconfirmed.invalid"


class User(AbstractBaseUser, PermissionsMixin):
    """A member of this installation. A superuser is called an administrator."""

    email = models.EmailField(unique=True)
    # Whether they have shown that they read the mail sent there.
    email_confirmed = models.BooleanField(default=False)
    # Set once it is not the address that the account was made with. Until that time, a code sent
    # there sets up no second factor.
    address_settles_at = models.DateTimeField(null=True)
    name = models.CharField(max_length=120)
    # What the API calls them, as in `user:NAME` or, for an agent, `persona:NAME`.
    username = models.SlugField(max_length=60, unique=True)
    # The person who answers for an agent. People have none.
    owner = models.ForeignKey("self", models.PROTECT, null=True, related_name="agents")
    # For an agent that Crux itself runs: who is sent whatever it can see.
    provider = models.CharField(max_length=40, blank=True)
    affiliations = models.JSONField(default=list)
    orcid = models.CharField(max_length=19, blank=True)
    time_zone = models.CharField(max_length=64, blank=True)
    is_active = models.BooleanField(default=True)
    # Until then they can read, and take part only in an appeal.
    suspended_until = models.DateTimeField(null=True)
    # A guest has no password, and is a member of nothing but this one arena. Their `email` is made
    # up, so that the real one stays free for an account.
    guest_of = models.PositiveIntegerField(null=True)
    guest_address = models.EmailField(blank=True)
    joined_at = models.DateTimeField(default=clock.now)

    objects = BaseUserManager["User"]()

    USERNAME_FIELD = "email"

    def __str__(self) -> str:
        return f"{self.name} (AI)" if self.is_agent else self.name

    @property
    def is_agent(self) -> bool:
        return self.owner_id is not None

    @property
    def address(self) -> str:
        """Where their email goes."""
        return self.guest_address or self.email

    @property
    def has_address(self) -> bool:
        return not self.email.endswith(NO_ADDRESS)

    @property
    def must_confirm_address(self) -> bool:
        """A guest's address was given by whoever invited them."""
        return settings.SENDS_EMAIL and not (self.email_confirmed or self.guest_of)

    @property
    def principal(self) -> int:
        """An owner and their agents count as one person."""
        return self.owner_id or self.pk

    @property
    def is_suspended(self) -> bool:
        until = self.owner.suspended_until if self.owner else self.suspended_until
        return until is not None and clock.now() < until

    @property
    def ref(self) -> str:
        return f"{'persona' if self.is_agent else 'user'}:{self.username}"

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
    # Where it was meant for one address.
    email = models.EmailField(blank=True)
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


class EmailCode(models.Model):
    """A code that shows who reads an address. It is worked out from the site's secret key."""

    address = models.EmailField(db_index=True)
    seed = models.CharField(max_length=32, default=random_key)
    expires_at = models.DateTimeField()

    @property
    def code(self) -> str:
        return short_code("email code", f"{self.seed} {self.address}", 8)


class AccountEmail(models.Model):
    """A code, or word of a change to an account. It is kept only until it has gone."""

    address = models.EmailField()
    subject = models.CharField(max_length=120)
    encrypted_body = models.TextField()
    queued_at = models.DateTimeField(default=clock.now)
    send_at = models.DateTimeField(default=clock.now)
    expires_at = models.DateTimeField()

    @property
    def body(self) -> str:
        return cipher("account email").decrypt(self.encrypted_body).decode()


class Token(models.Model):
    """A key to the API. Only a digest of its secret is stored."""

    class Scope(models.TextChoices):
        READ = "read", "Read what the account can see"
        PARTICIPATE = "participate", "Take seats, answer turns, comment and signal"
        MANAGE = "manage", "Propose debates, preside, and do the work of an office"
        ADMINISTER = "administer", "Change mechanisms, policies, groups and offices"
        RUN = "run", "Fetch entries and post their test results, as the site’s runner"

    account = models.ForeignKey(User, models.PROTECT, related_name="tokens")
    label = models.CharField(max_length=120)
    digest = models.CharField(max_length=64, unique=True)
    scopes = models.JSONField()
    issued_at = models.DateTimeField(default=clock.now)
    # Tokens that were made with 0.1.0 have none.
    expires_at = models.DateTimeField(null=True)
    revoked_at = models.DateTimeField(null=True)

    @property
    def has_expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= clock.now()


class Reply(models.Model):
    """What the API answered to a request with an idempotency key."""

    account = models.ForeignKey(User, models.PROTECT, related_name="+")
    key = models.CharField(max_length=64)
    request = models.CharField(max_length=64)
    body = models.JSONField(null=True)
    at = models.DateTimeField(default=clock.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["account", "key"], name="one_reply")]


class Group(models.Model):
    """The people behind a handle such as @citations. One of them claims each piece of work."""

    handle = models.SlugField(max_length=40, unique=True)
    purpose = models.CharField(max_length=200, blank=True)
    members = models.ManyToManyField(User, related_name="handles")

    class Meta:
        ordering = ["handle"]

    def __str__(self) -> str:
        return f"@{self.handle}"


class Interest(OldestFirst):
    """Something that could sway a person. Only they and conflict officers read it."""

    class Kind(models.TextChoices):
        RELATIONSHIP = "relationship", "A relationship: family, supervision, collaboration"
        FINANCIAL = "financial", "Money: shares, fees, grants, patents"
        OTHER = "other", "Something else"

    person = models.ForeignKey(User, models.PROTECT, related_name="interests")
    kind = models.CharField(max_length=14, choices=Kind)
    # With whom, or with which organisation, if any.
    member = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    organisation = models.CharField(max_length=200, blank=True)
    details = models.TextField()
    declared_at = models.DateTimeField(default=clock.now)
    ended_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        between = ", ".join(filter(None, [str(self.member or ""), self.organisation]))
        return f"{self.details} ({between})" if between else self.details


class Lab(models.Model):
    """A standing private group. Only its members, and those invited, know that it exists."""

    name = models.CharField(max_length=120)
    purpose = models.TextField(blank=True)
    founded_at = models.DateTimeField(default=clock.now)

    class Meta:
        ordering = ["name", "pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("lab", args=[self.pk])


class LabMember(OldestFirst):
    """One spell in a lab, from the invitation on. Joining again replaces the earlier spell."""

    CURRENT = models.Q(joined_at__isnull=False, ended_at=None)
    INVITED = models.Q(joined_at=None, ended_at=None)
    FORMER = models.Q(joined_at__isnull=False, ended_at__isnull=False)

    lab = models.ForeignKey(Lab, models.PROTECT, related_name="members")
    person = models.ForeignKey(User, models.PROTECT, related_name="lab_memberships")
    # A lead invites and removes members.
    is_lead = models.BooleanField(default=False)
    invited_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    invited_at = models.DateTimeField(default=clock.now)
    joined_at = models.DateTimeField(null=True)
    ended_at = models.DateTimeField(null=True)
    ended_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")

    class Meta(OldestFirst.Meta):
        constraints = [
            models.UniqueConstraint(
                fields=["lab", "person"], condition=models.Q(ended_at=None), name="once_in_a_lab"
            )
        ]
