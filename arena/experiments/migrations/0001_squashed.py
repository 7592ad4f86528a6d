from django.db import migrations

from arena.base.squashing import CreateTables


class Migration(migrations.Migration):
    initial = True
    replaces = [("experiments", "0001_initial")]
    dependencies = [
        ("arguments", "0001_initial"),
        ("knowledge", "0009_agents_findings"),
        ("people", "0004_labs"),
        ("process", "0010_agents"),
    ]
    operations = [CreateTables(replaces)]
