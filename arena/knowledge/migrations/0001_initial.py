from django.db import migrations, models

import arena.base.clock
import arena.base.digests


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="About",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Alert",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("ref", models.CharField(max_length=600)),
                ("standing", models.CharField(max_length=24)),
                ("at", models.DateTimeField(default=arena.base.clock.now)),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Artifact",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("claim", "Claim"),
                            ("knowledge_gap", "Knowledge gap"),
                            ("target", "Target"),
                            ("design_brief", "Design brief"),
                            ("benchmark", "Benchmark or scorecard"),
                            ("method", "Method"),
                            ("dataset", "Dataset"),
                            ("analysis", "Analysis"),
                            ("protocol", "Protocol"),
                            ("design", "Design"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "request_key",
                    models.CharField(default=arena.base.digests.random_key, max_length=100),
                ),
                (
                    "audience",
                    models.CharField(
                        choices=[
                            ("private", "Only me"),
                            ("members", "Every member of this site"),
                            ("public", "Anyone, signed in or not"),
                        ],
                        max_length=10,
                    ),
                ),
                ("withheld", models.TextField(blank=True)),
                ("version", models.PositiveIntegerField(default=0)),
                ("title", models.TextField()),
                ("search", models.TextField()),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="ArtifactVersion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("title", models.TextField()),
                ("text", models.TextField()),
                ("note", models.TextField(blank=True)),
                ("at", models.DateTimeField(default=arena.base.clock.now)),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.CreateModel(
            name="Cited",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("ref", models.CharField(db_index=True, max_length=600)),
                ("turn", models.CharField(blank=True, max_length=32)),
                ("where", models.CharField(max_length=200)),
                ("stance", models.CharField(blank=True, max_length=20)),
                ("design", models.CharField(blank=True, max_length=30)),
                ("title", models.TextField(blank=True)),
                ("label", models.TextField(blank=True)),
                ("quote", models.TextField(blank=True)),
                ("locator", models.TextField(blank=True)),
                ("verdicts", models.JSONField(default=list)),
                ("cited_at", models.DateTimeField()),
            ],
            options={
                "ordering": ["arena", "pk"],
            },
        ),
        migrations.CreateModel(
            name="Edge",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("cause", models.TextField()),
                ("relation", models.CharField(max_length=12)),
                ("effect", models.TextField()),
                ("ends", models.TextField(db_index=True)),
                ("turn", models.CharField(max_length=32)),
                ("where", models.CharField(max_length=200)),
                ("refs", models.JSONField()),
                ("contested", models.BooleanField()),
            ],
            options={
                "ordering": ["inquiry", "pk"],
            },
        ),
        migrations.CreateModel(
            name="Hypothesis",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Inquiry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("contests", models.BooleanField(default=False)),
                ("found_at", models.DateTimeField(null=True)),
                ("findings_before", models.PositiveIntegerField(default=0)),
                ("steps_before", models.PositiveIntegerField(default=0)),
                ("assessed", models.BooleanField(default=False)),
                ("probability", models.CharField(blank=True, max_length=20)),
                ("composite", models.CharField(blank=True, max_length=20)),
                ("scores", models.JSONField(default=list)),
                ("verdict", models.CharField(blank=True, max_length=40)),
                ("action", models.CharField(blank=True, max_length=40)),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Link",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "relation",
                    models.CharField(
                        choices=[
                            ("supports", "supports"),
                            ("contradicts", "contradicts"),
                            ("tests", "tests"),
                            ("addresses", "addresses"),
                            ("uses", "uses"),
                            ("derives_from", "derives from"),
                        ],
                        max_length=20,
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Replication",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("verdict", models.CharField(max_length=20)),
                ("text", models.TextField()),
                ("at", models.DateTimeField(default=arena.base.clock.now)),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Step",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                (
                    "tier",
                    models.PositiveSmallIntegerField(
                        choices=[(0, "proposed"), (1, "debated"), (2, "validated")]
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("at_least", "At Least"),
                            ("at_most", "At Most"),
                            ("one_lower", "One Lower"),
                            ("exactly", "Exactly"),
                        ],
                        max_length=10,
                    ),
                ),
                ("reason", models.TextField()),
                ("at", models.DateTimeField(default=arena.base.clock.now)),
            ],
            options={
                "ordering": ["number"],
            },
        ),
    ]
