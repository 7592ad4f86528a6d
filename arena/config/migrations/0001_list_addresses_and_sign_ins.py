"""Not among the migrations of `people`, whose squashed one must come before allauth's."""

from typing import Any

from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.backends.db import SessionStore
from django.db import migrations
from django.utils import timezone


def list_addresses(apps: Any, schema_editor: Any) -> None:
    """An account that already has a row for another address has changed its own."""
    rows = apps.get_model("account", "EmailAddress").objects
    people = apps.get_model("people", "User").objects.filter(owner=None, guest_of=None)
    rows.update(primary=False, verified=False)
    for person in people.exclude(email__endswith="@closed.invalid").exclude(username="-crux"):
        main = {"primary": True, "verified": person.email_confirmed}
        rows.update_or_create(user=person, email=person.email, defaults=main)
    changed = rows.filter(primary=False).values("user")
    people.filter(pk__in=changed).update(address_settles_at=timezone.now())


def list_sign_ins(apps: Any, schema_editor: Any) -> None:
    """So that they can be ended. Nothing says where or when they began."""
    people = apps.get_model("people", "User").objects.filter(guest_of=None)
    members = {str(pk): pk for pk in people.values_list("pk", flat=True)}
    live = apps.get_model("sessions", "Session").objects.filter(expire_date__gt=timezone.now())
    sign_in = apps.get_model("usersessions", "UserSession")
    live = live.exclude(pk__in=sign_in.objects.values("session_key"))
    sign_in.objects.bulk_create(
        sign_in(user_id=member, session_key=session.pk, ip="0.0.0.0")
        for session in live
        if (member := members.get(SessionStore().decode(session.session_data).get(SESSION_KEY, "")))
    )


class Migration(migrations.Migration):
    dependencies = [
        ("people", "0005_several_addresses"),
        ("account", "0009_emailaddress_unique_primary_email"),
        ("usersessions", "0001_initial"),
    ]

    operations = [
        migrations.RunPython(list_addresses, migrations.RunPython.noop),
        migrations.RunPython(list_sign_ins, migrations.RunPython.noop),
    ]
