from django.db import migrations

from arena.base.squashing import CreateTables


class Migration(migrations.Migration):
    initial = True
    replaces = [("arguments", "0001_initial")]
    dependencies = [("people", "0001_initial"), ("process", "0007_points_and_replies")]
    operations = [CreateTables(replaces)]
