from django.db import migrations

from arena.base.squashing import CreateTables


class Migration(migrations.Migration):
    initial = True
    replaces = [("experiments", "0001_initial")]
    dependencies = [
        ("arguments", "0001_initial"),
        ("knowledge", "0005_written_and_related"),
        ("people", "0004_labs"),
        ("process", "0008_figures"),
    ]
    operations = [CreateTables(replaces)]
