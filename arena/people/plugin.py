"""What follows from the steps that allauth and Django take by themselves."""

from typing import Any

from allauth.account.models import EmailAddress
from allauth.account.signals import email_changed, email_removed
from allauth.usersessions.models import UserSession
from django.contrib.auth.signals import user_logged_in
from django.db.models.signals import post_init, pre_save
from django.dispatch import receiver
from django.http import HttpRequest

from arena.base.periodic_jobs import PERIODIC_JOBS, PeriodicJob
from arena.people.actions import addresses, sessions
from arena.people.models import User
from arena.people.sessions import StoredKey, stored_key

PERIODIC_JOBS.add(PeriodicJob(sessions.forget_ended_sign_ins, every_seconds=3600))


@receiver(email_changed)
def follow_main_address(user: User, from_email_address: EmailAddress, **_: Any) -> None:
    addresses.main_address_changed(user, from_email_address.email)


@receiver(email_removed)
def follow_removal(user: User, email_address: EmailAddress, **_: Any) -> None:
    addresses.address_removed(user, email_address)


@receiver(user_logged_in)
def list_sign_in(request: HttpRequest, user: User, **_: Any) -> None:
    sessions.record_sign_in(request, user)


@receiver(pre_save, sender=UserSession)
def store_only_a_digest(instance: UserSession, **_: Any) -> None:
    """allauth would store the cookie. It looks for that too, and so misses an earlier row."""
    instance.session_key = stored_key(instance.session_key)
    if instance.pk is None:
        UserSession.objects.filter(session_key=instance.session_key).delete()


@receiver(post_init, sender=UserSession)
def mark_a_loaded_digest(instance: UserSession, **_: Any) -> None:
    if instance.pk is not None and "session_key" not in instance.get_deferred_fields():
        instance.session_key = StoredKey(instance.session_key)
