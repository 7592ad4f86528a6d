from django.db import migrations

from arena.base.squashing import CreateTables


class Migration(migrations.Migration):
    initial = True
    replaces = [
        ("governance", "0001_initial"),
        ("governance", "0002_debts"),
        ("governance", "0003_market_debts"),
        ("governance", "0004_report_point"),
        ("governance", "0005_labs"),
        ("governance", "0006_priorities"),
    ]
    dependencies = [
        ("experiments", "0001_initial"),
        ("markets", "0002_jury_wanted"),
        ("people", "0001_initial"),
        ("process", "0009_labs"),
    ]
    operations = [CreateTables(replaces)]
