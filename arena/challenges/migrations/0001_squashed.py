from django.db import migrations

from arena.base.squashing import CreateTables


class Migration(migrations.Migration):
    initial = True
    replaces = [("challenges", "0001_initial")]
    dependencies = [("process", "0001_initial")]
    operations = [CreateTables(replaces)]
