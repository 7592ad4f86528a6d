from django.db import migrations

from arena.base.squashing import CreateTables


class Migration(migrations.Migration):
    initial = True
    replaces = [
        ("knowledge", "0001_initial"),
        ("knowledge", "0002_footing_and_wording"),
        ("knowledge", "0003_artifact_link"),
    ]
    dependencies = [("people", "0001_initial"), ("process", "0001_initial")]
    operations = [CreateTables(replaces)]
