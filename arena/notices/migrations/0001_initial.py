from django.db import migrations, models

import arena.base.clock
import arena.base.digests


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Notice",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("address", models.EmailField(max_length=254)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("invited", "Invitations"),
                            ("turn", "Your turn"),
                            ("deadline", "A deadline is near, or a reminder"),
                            ("rules", "Rules changed, and notices from the clerk"),
                            ("outcome", "Outcomes"),
                            ("appeal", "Appeals"),
                            ("office", "Conflicts, and other work of an office"),
                        ],
                        max_length=10,
                    ),
                ),
                ("text", models.TextField()),
                ("path", models.CharField(max_length=200)),
                ("once", models.CharField(blank=True, max_length=80)),
                ("at", models.DateTimeField(default=arena.base.clock.now)),
                ("read_at", models.DateTimeField(null=True)),
                ("personal_path", models.CharField(blank=True, max_length=200)),
                (
                    "mail",
                    models.CharField(
                        choices=[
                            ("off", "Inbox only"),
                            ("queued", "Queued"),
                            ("sent", "Sent"),
                            ("failed", "Failed"),
                            ("declined", "Unsubscribed"),
                            ("moot", "No longer needed"),
                        ],
                        max_length=10,
                        verbose_name="email",
                    ),
                ),
                ("send_at", models.DateTimeField(db_index=True, null=True)),
                ("attempts", models.PositiveIntegerField(default=0)),
                ("error", models.TextField(blank=True)),
            ],
            options={
                "ordering": ["-at", "-pk"],
            },
        ),
        migrations.CreateModel(
            name="Preferences",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("address", models.EmailField(max_length=254, unique=True)),
                ("muted", models.JSONField(default=list)),
                (
                    "unsubscribe_key",
                    models.CharField(
                        default=arena.base.digests.random_key, max_length=32, unique=True
                    ),
                ),
                (
                    "calendar_key",
                    models.CharField(
                        default=arena.base.digests.random_key, max_length=32, unique=True
                    ),
                ),
            ],
        ),
    ]
