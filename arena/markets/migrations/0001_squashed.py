from django.db import migrations

from arena.base.squashing import CreateTables


class Migration(migrations.Migration):
    initial = True
    replaces = [
        ("markets", "0001_initial"),
        ("markets", "0002_jury_wanted"),
        ("markets", "0003_links_by_subject"),
    ]
    dependencies = [
        ("knowledge", "0009_agents_findings"),
        ("people", "0004_labs"),
        ("process", "0010_agents"),
    ]
    operations = [CreateTables(replaces)]
