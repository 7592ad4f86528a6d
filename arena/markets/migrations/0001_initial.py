import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("knowledge", "0002_initial"),
        ("process", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Market",
            fields=[
                (
                    "arena",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="market",
                        serialize=False,
                        to="process.arena",
                    ),
                ),
                ("opened_at", models.DateTimeField(null=True)),
                ("opening", models.PositiveIntegerField(default=0)),
                ("depth", models.BigIntegerField(default=0)),
                ("settled_at", models.DateTimeField(null=True)),
                ("answer", models.CharField(blank=True, max_length=4)),
                ("cut_off", models.DateTimeField(null=True)),
                ("cost", models.PositiveSmallIntegerField(null=True)),
                ("predicted", models.PositiveSmallIntegerField(null=True)),
                ("realised", models.FloatField(null=True)),
                ("jury_due_at", models.DateTimeField(db_index=True, null=True)),
                (
                    "basis",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="process.arena",
                    ),
                ),
                (
                    "hypothesis",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="markets",
                        to="knowledge.hypothesis",
                    ),
                ),
                (
                    "maker",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Jury",
            fields=[
                (
                    "arena",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="jury",
                        serialize=False,
                        to="process.arena",
                    ),
                ),
                (
                    "market",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="juries",
                        to="markets.market",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Trade",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("side", models.CharField(max_length=3)),
                ("shares", models.BigIntegerField()),
                ("cost", models.BigIntegerField()),
                ("yes", models.BigIntegerField()),
                ("no", models.BigIntegerField()),
                ("price", models.PositiveIntegerField()),
                ("at", models.DateTimeField()),
                (
                    "market",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="trades",
                        to="markets.market",
                    ),
                ),
                (
                    "trader",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
                "constraints": [
                    models.UniqueConstraint(fields=("market", "number"), name="one_trade")
                ],
            },
        ),
    ]
