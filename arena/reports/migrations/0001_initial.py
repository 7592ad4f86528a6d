import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import arena.base.clock
import arena.base.digests


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("process", "0011_later_citations"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="ReportLink",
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
                ("made_at", models.DateTimeField(default=arena.base.clock.now)),
                ("revoked_at", models.DateTimeField(null=True)),
                (
                    "arena",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="report_links",
                        to="process.arena",
                    ),
                ),
                (
                    "made_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
                "abstract": False,
            },
        ),
    ]
