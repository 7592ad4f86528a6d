from django.db import migrations

from arena.base.squashing import CreateTables


class Migration(migrations.Migration):
    initial = True
    replaces = [("ledger", "0001_initial")]
    dependencies = [("people", "0001_initial")]
    operations = [CreateTables(replaces)]
