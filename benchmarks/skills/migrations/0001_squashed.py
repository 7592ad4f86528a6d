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
        ("agents", "0002_research_and_stress_tests"),
        ("people", "0001_initial"),
        ("process", "0001_initial"),
    ]
    operations = [CreateTables(replaces)]
