from django.db import migrations

from arena.base.squashing import CreateTables


class Migration(migrations.Migration):
    initial = True
    replaces = [("quality", "0001_initial"), ("quality", "0002_remarks_and_wanted_reviews")]
    dependencies = [("people", "0001_initial"), ("process", "0009_labs")]
    operations = [CreateTables(replaces)]
