from django.db import migrations, models

import arena.base.clock
import arena.base.digests


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="AgentVersion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("number", models.PositiveIntegerField()),
                ("persona", models.CharField(blank=True, max_length=20)),
                ("provider", models.CharField(max_length=40)),
                ("family", models.CharField(max_length=40)),
                ("model", models.CharField(max_length=200)),
                ("instructions", models.TextField()),
                ("temperature", models.FloatField(null=True)),
                ("max_tokens", models.PositiveIntegerField()),
                ("input_price", models.BigIntegerField()),
                ("output_price", models.BigIntegerField()),
                ("at", models.DateTimeField(default=arena.base.clock.now)),
            ],
            options={
                "ordering": ["name", "-number"],
            },
        ),
        migrations.CreateModel(
            name="Call",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "key",
                    models.CharField(
                        default=arena.base.digests.random_key, max_length=32, unique=True
                    ),
                ),
                ("at", models.DateTimeField(db_index=True, default=arena.base.clock.now)),
                ("input", models.JSONField()),
                ("output", models.TextField(blank=True)),
                ("reported_model", models.CharField(blank=True, max_length=200)),
                ("input_tokens", models.PositiveIntegerField(default=0)),
                ("output_tokens", models.PositiveIntegerField(default=0)),
                ("cost", models.BigIntegerField()),
                ("milliseconds", models.PositiveIntegerField(null=True)),
                ("failure", models.CharField(blank=True, max_length=300)),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Work",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("queued", "is about to start"),
                            ("working", "is working"),
                            ("retrying", "will try again shortly"),
                            ("stuck", "has stopped"),
                            ("idle", "has nothing to do"),
                        ],
                        default="queued",
                        max_length=10,
                    ),
                ),
                ("due_at", models.DateTimeField(db_index=True, null=True)),
                ("wakings", models.PositiveIntegerField(default=0)),
                ("failures", models.PositiveIntegerField(default=0)),
                ("problem", models.CharField(blank=True, max_length=300)),
            ],
        ),
    ]
