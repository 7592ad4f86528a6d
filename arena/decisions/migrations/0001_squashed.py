from django.db import migrations

from arena.base.squashing import CreateTables


class Migration(migrations.Migration):
    initial = True
    replaces = [("decisions", "0001_initial"), ("decisions", "0002_labs")]
    dependencies = [("people", "0004_labs"), ("process", "0009_labs")]
    operations = [CreateTables(replaces)]
