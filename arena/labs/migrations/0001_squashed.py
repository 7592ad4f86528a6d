from django.db import migrations

from arena.base.squashing import CreateTables


class Migration(migrations.Migration):
    initial = True
    replaces = [("labs", "0001_initial")]
    dependencies = [("people", "0001_initial"), ("process", "0009_labs")]
    operations = [CreateTables(replaces)]
