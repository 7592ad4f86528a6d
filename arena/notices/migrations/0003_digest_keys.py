from typing import Any

from django.db import migrations

from arena.base.digests import digest


def digest_keys(apps: Any, schema_editor: Any) -> None:
    """Links that were given out go on working, and are no longer stored."""
    for own in list(apps.get_model("notices", "Preferences").objects.all()):
        own.calendar_seed = digest(own.calendar_seed)[:32]
        own.unsubscribe_seed = digest(own.unsubscribe_seed)[:32]
        own.save()


class Migration(migrations.Migration):
    dependencies = [("notices", "0002_signed_links")]

    operations = [migrations.RunPython(digest_keys)]
