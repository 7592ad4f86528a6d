from django.db import migrations

from arena.base.squashing import CreateTables


class Migration(migrations.Migration):
    initial = True
    replaces = [("judges", "0001_initial"), ("judges", "0002_entrant")]
    dependencies = [
        ("agents", "0001_initial"),
        ("people", "0001_initial"),
        ("process", "0001_initial"),
    ]
    operations = [CreateTables(replaces)]
