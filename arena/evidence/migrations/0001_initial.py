from django.db import migrations, models

import arena.base.clock
import arena.base.digests


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Import",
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
                ("name", models.CharField(max_length=200)),
                ("digest", models.CharField(blank=True, max_length=64)),
                ("at", models.DateTimeField(default=arena.base.clock.now)),
                ("total", models.PositiveIntegerField(null=True)),
                ("done", models.PositiveIntegerField(default=0)),
                ("added", models.PositiveIntegerField(default=0)),
                ("known", models.PositiveIntegerField(default=0)),
                ("faults", models.JSONField(default=list)),
                ("finished_at", models.DateTimeField(null=True)),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="Name",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("ref", models.CharField(max_length=600, unique=True)),
                ("key", models.CharField(max_length=24, unique=True)),
                (
                    "state",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("", "not looked up"),
                            ("waiting", "not looked up yet"),
                            ("unreachable", "not looked up yet"),
                            ("elsewhere", "registered with another agency"),
                            ("absent", "not found"),
                            ("found", "found"),
                        ],
                        max_length=12,
                    ),
                ),
                ("reply", models.JSONField(null=True)),
                ("answered_by", models.CharField(blank=True, max_length=40)),
                ("answered_at", models.DateTimeField(null=True)),
                ("ask", models.CharField(blank=True, max_length=12)),
                ("due_at", models.DateTimeField(null=True)),
                (
                    "urgency",
                    models.PositiveSmallIntegerField(
                        choices=[(0, "Pasted"), (1, "Imported"), (2, "Recheck")], default=0
                    ),
                ),
                ("failures", models.PositiveIntegerField(default=0)),
                ("problem", models.CharField(blank=True, max_length=200)),
                ("watched", models.BooleanField(default=False)),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Service",
            fields=[
                ("name", models.CharField(max_length=12, primary_key=True, serialize=False)),
                ("free_at", models.DateTimeField(default=arena.base.clock.now)),
                ("failures", models.PositiveIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Source",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("title", models.TextField(blank=True)),
                ("authors", models.JSONField(default=list)),
                ("year", models.PositiveIntegerField(null=True)),
                ("venue", models.TextField(blank=True)),
                ("search", models.TextField(blank=True)),
                ("found_by", models.CharField(blank=True, max_length=40)),
                (
                    "standing",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("", ""),
                            ("corrected", "corrected"),
                            ("notice", "a retraction notice"),
                            ("expression_of_concern", "expression of concern"),
                            ("partial_retraction", "partly retracted"),
                            ("retracted", "retracted"),
                        ],
                        db_index=True,
                        max_length=24,
                    ),
                ),
                ("notices", models.JSONField(default=list)),
                ("is_news", models.BooleanField(db_index=True, default=False)),
                ("troubled_at", models.DateTimeField(null=True)),
                ("typed", models.JSONField(null=True)),
                ("checked_at", models.DateTimeField(null=True)),
            ],
        ),
    ]
