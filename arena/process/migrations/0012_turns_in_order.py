from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("process", "0011_later_citations")]

    operations = [
        migrations.RemoveIndex("turn", "turns_owed"),
        migrations.RemoveIndex("turn", "turns_held"),
        migrations.AddIndex(
            "turn", models.Index(fields=["stage", "state", "-overdue", "due_at"], name="turns_owed")
        ),
        migrations.AddIndex(
            "turn", models.Index(fields=["seat", "stage", "item"], name="turns_held")
        ),
    ]
