from django.db import migrations

from arena.base.squashing import CreateTables


class Migration(migrations.Migration):
    initial = True
    replaces = [
        ("skills", "0001_initial"),
        ("skills", "0002_credit_policy"),
        ("skills", "0003_loads_and_allowance"),
    ]
    dependencies = [
        ("agents", "0003_stored_providers_and_reasoning"),
        ("people", "0004_labs"),
        ("process", "0010_agents"),
    ]
    operations = [CreateTables(replaces)]
