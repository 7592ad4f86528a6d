from django.db import migrations

from arena.base.squashing import CreateTables


class Migration(migrations.Migration):
    initial = True
    replaces = [
        ("evidence", "0001_initial"),
        ("evidence", "0002_cleanings"),
        ("evidence", "0003_asks"),
        ("evidence", "0004_texts_and_quotations"),
    ]
    dependencies = [("people", "0001_initial")]
    operations = [CreateTables(replaces)]
