from django.db import migrations

from arena.base.squashing import CreateTables


class Migration(migrations.Migration):
    initial = True
    replaces = [("challenges", "0001_initial")]
    dependencies = [("process", "0010_agents")]
    operations = [CreateTables(replaces)]
