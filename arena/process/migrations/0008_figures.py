from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("process", "0007_points_and_replies")]

    operations = [
        migrations.AddField(
            model_name="upload",
            name="made_from",
            field=models.CharField(blank=True, default="", max_length=64),
        ),
    ]
