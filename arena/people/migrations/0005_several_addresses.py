from django.db import migrations, models

import arena.base.clock


class Migration(migrations.Migration):
    dependencies = [("people", "0004_labs")]

    operations = [
        migrations.CreateModel(
            name="AccountEmail",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("address", models.EmailField(max_length=254)),
                ("subject", models.CharField(max_length=120)),
                ("encrypted_body", models.TextField()),
                ("queued_at", models.DateTimeField(default=arena.base.clock.now)),
                ("send_at", models.DateTimeField(default=arena.base.clock.now)),
                ("expires_at", models.DateTimeField()),
            ],
        ),
        migrations.RemoveField(model_name="emailcode", name="send_at"),
        migrations.AddField(
            model_name="user", name="address_settles_at", field=models.DateTimeField(null=True)
        ),
    ]
