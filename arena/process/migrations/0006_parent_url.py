from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("process", "0005_store_items_and_lapse_actions")]

    # The column keeps its name.
    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.RenameField("arena", "front", "parent_url"),
                migrations.AlterField(
                    "arena",
                    "parent_url",
                    models.CharField(blank=True, db_column="front", max_length=200),
                ),
            ]
        )
    ]
