from django.db import migrations

from arena.base.squashing import CreateTables


class Migration(migrations.Migration):
    initial = True
    replaces = [
        ("notices", "0001_initial"),
        ("notices", "0002_signed_links"),
        ("notices", "0003_digest_keys"),
        ("notices", "0004_offers"),
        ("notices", "0005_new_deadline"),
        ("notices", "0006_calendar_revisions"),
        ("notices", "0007_followed"),
        ("notices", "0008_labs"),
    ]
    dependencies = [("people", "0004_labs"), ("process", "0001_initial")]
    operations = [CreateTables(replaces)]
