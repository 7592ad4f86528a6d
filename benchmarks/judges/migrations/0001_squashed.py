from django.db import migrations

from arena.base.squashing import CreateTables


class Migration(migrations.Migration):
    initial = True
    replaces = [("judges", "0001_initial"), ("judges", "0002_entrant")]
    dependencies = [
        ("agents", "0003_stored_providers_and_reasoning"),
        ("people", "0004_labs"),
        ("process", "0010_agents"),
    ]
    operations = [CreateTables(replaces)]
