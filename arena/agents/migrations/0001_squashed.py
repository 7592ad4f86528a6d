from django.db import migrations

from arena.base.squashing import CreateTables


class Migration(migrations.Migration):
    initial = True
    replaces = [
        ("agents", "0001_initial"),
        ("agents", "0002_research_and_stress_tests"),
        ("agents", "0003_stored_providers_and_reasoning"),
        ("agents", "0004_calls_without_an_agent"),
    ]
    dependencies = [("people", "0001_initial"), ("process", "0010_agents")]
    operations = [CreateTables(replaces)]
