from django.db import migrations

from arena.base.squashing import CreateTables


class Migration(migrations.Migration):
    initial = True
    replaces = [
        ("people", "0001_initial"),
        ("people", "0002_confirmed_addresses"),
        ("people", "0003_digest_sessions"),
        ("people", "0004_labs"),
        ("people", "0005_several_addresses"),
    ]
    dependencies = [("auth", "0012_alter_user_first_name_max_length"), ("sessions", "0001_initial")]
    operations = [CreateTables(replaces)]
