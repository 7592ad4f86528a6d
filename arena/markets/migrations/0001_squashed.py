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
        ("knowledge", "0001_initial"),
        ("people", "0001_initial"),
        ("process", "0001_initial"),
    ]
    operations = [CreateTables(replaces)]
