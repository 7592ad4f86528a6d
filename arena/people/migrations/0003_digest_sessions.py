from typing import Any

from django.db import migrations

from arena.base.digests import digest


def digest_keys(apps: Any, schema_editor: Any) -> None:
    sessions = apps.get_model("sessions", "Session").objects
    for key in list(sessions.values_list("pk", flat=True)):
        sessions.filter(pk=key).update(session_key=digest(key)[:40])


class Migration(migrations.Migration):
    dependencies = [("people", "0002_confirmed_addresses"), ("sessions", "0001_initial")]

    operations = [migrations.RunPython(digest_keys)]
