import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import arena.base.clock
import arena.base.digests


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("people", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Arena",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("proposed_at", models.DateTimeField(default=arena.base.clock.now)),
                (
                    "request_key",
                    models.CharField(default=arena.base.digests.random_key, max_length=100),
                ),
                ("version", models.PositiveIntegerField(default=1)),
                ("rules", models.JSONField()),
                ("question", models.TextField()),
                (
                    "audience",
                    models.CharField(
                        choices=[
                            ("invited", "Invited people"),
                            ("members", "Members"),
                            ("public", "Public"),
                        ],
                        max_length=10,
                    ),
                ),
                ("high_stakes", models.BooleanField(default=False)),
                ("pending_version", models.PositiveIntegerField(null=True)),
                ("referred", models.BooleanField(default=False)),
                ("has_tombstones", models.BooleanField(default=False)),
                ("front", models.CharField(blank=True, max_length=200)),
                ("overridden", models.JSONField(default=list)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("gathering", "Gathering"),
                            ("running", "In progress"),
                            ("paused", "Paused"),
                            ("decided", "Finished"),
                            ("withdrawn", "Withdrawn"),
                            ("void", "Void"),
                        ],
                        default="gathering",
                        max_length=10,
                    ),
                ),
                ("status_reason", models.TextField(blank=True)),
                ("paused_at", models.DateTimeField(null=True)),
                ("decided_at", models.DateTimeField(null=True)),
                ("archived_at", models.DateTimeField(null=True)),
                ("due_at", models.DateTimeField(db_index=True, null=True)),
                ("sequence", models.PositiveIntegerField(default=0)),
                ("head", models.CharField(blank=True, max_length=64)),
                (
                    "blinding_seed",
                    models.CharField(default=arena.base.digests.random_key, max_length=32),
                ),
                (
                    "lot_seed",
                    models.CharField(default=arena.base.digests.random_key, max_length=32),
                ),
                (
                    "proposer",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Index",
            fields=[
                (
                    "arena",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="index",
                        serialize=False,
                        to="process.arena",
                    ),
                ),
                ("text", models.TextField()),
                ("subjects", models.TextField()),
                ("rubric", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="Action",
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
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("task", "Task"),
                            ("artifact", "Revised artifact"),
                            ("arena", "Follow-up arena"),
                            ("github", "GitHub issue"),
                        ],
                        max_length=12,
                    ),
                ),
                ("title", models.TextField()),
                ("due_on", models.DateField()),
                ("irreversible", models.BooleanField()),
                ("repository", models.CharField(blank=True, max_length=140)),
                ("draft_at", models.CharField(blank=True, max_length=200)),
                ("done_at", models.DateTimeField(null=True)),
                ("report", models.TextField(blank=True)),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="actions",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "arena",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="actions",
                        to="process.arena",
                    ),
                ),
            ],
            options={
                "ordering": ["due_on", "pk"],
            },
        ),
        migrations.CreateModel(
            name="Contribution",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(default=arena.base.clock.now)),
                ("salts", models.JSONField()),
                ("digests", models.JSONField()),
                ("digest", models.CharField(max_length=64)),
                (
                    "key",
                    models.CharField(
                        default=arena.base.digests.random_key, max_length=32, unique=True
                    ),
                ),
                ("item", models.PositiveIntegerField(null=True)),
                ("role", models.CharField(max_length=40)),
                ("voice", models.CharField(max_length=24)),
                ("late", models.BooleanField()),
                ("values", models.JSONField()),
                (
                    "arena",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="contributions",
                        to="process.arena",
                    ),
                ),
                (
                    "author",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "entered_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "replaces",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="replacement",
                        to="process.contribution",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Comment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(default=arena.base.clock.now)),
                ("salts", models.JSONField()),
                ("digests", models.JSONField()),
                ("digest", models.CharField(max_length=64)),
                (
                    "key",
                    models.CharField(
                        default=arena.base.digests.random_key, max_length=32, unique=True
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("question", "Question"),
                            ("discussion", "Discussion"),
                            ("review", "Review"),
                            ("critique", "Critique"),
                            ("ruling", "Ruling"),
                            ("notice", "Notice"),
                            ("check", "Check"),
                            ("correction", "Correction"),
                            ("reply", "Reply"),
                        ],
                        max_length=12,
                    ),
                ),
                ("alias", models.CharField(blank=True, max_length=140)),
                ("during", models.PositiveIntegerField()),
                ("text", models.TextField()),
                ("source", models.CharField(blank=True, max_length=600)),
                ("verdict", models.CharField(blank=True, max_length=20)),
                (
                    "arena",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="comments",
                        to="process.arena",
                    ),
                ),
                (
                    "author",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "about",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="comments",
                        to="process.contribution",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Hold",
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
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("senate", "Senate"),
                            ("dispute", "Dispute"),
                            ("appeal", "Appeal"),
                            ("gate", "Gate"),
                            ("conflict", "Conflict"),
                            ("recusal", "Recusal"),
                        ],
                        max_length=12,
                    ),
                ),
                ("reason", models.TextField()),
                ("result", models.CharField(blank=True, max_length=40)),
                ("item", models.PositiveIntegerField(null=True)),
                ("released_at", models.DateTimeField(null=True)),
                ("resolution", models.TextField(blank=True)),
                (
                    "arena",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="holds",
                        to="process.arena",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Mechanism",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slug", models.CharField(max_length=40)),
                ("version", models.PositiveIntegerField()),
                ("rules", models.JSONField()),
                ("source", models.TextField()),
                ("shipped_as", models.PositiveIntegerField(null=True)),
                ("installed_at", models.DateTimeField(default=arena.base.clock.now)),
                (
                    "installed_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="arena",
            name="mechanism",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="arenas",
                to="process.mechanism",
            ),
        ),
        migrations.CreateModel(
            name="Office",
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
                            ("role:clerk", "Clerk"),
                            ("role:conflict-officer", "Conflict officer"),
                            ("role:ombudsperson", "Ombudsperson"),
                            ("role:moderator", "Moderator"),
                            ("role:wallet-steward", "Wallet steward"),
                        ],
                        max_length=40,
                    ),
                ),
                ("given_at", models.DateTimeField(default=arena.base.clock.now)),
                ("reason", models.TextField()),
                ("ended_at", models.DateTimeField(null=True)),
                ("end_reason", models.TextField(blank=True)),
                (
                    "arena",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="offices",
                        to="process.arena",
                    ),
                ),
                (
                    "ended_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "given_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "holder",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="offices",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="Outcome",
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
                            ("provisional", "Provisional"),
                            ("final", "Final"),
                            ("superseded", "Superseded"),
                            ("void", "Void"),
                        ],
                        default="provisional",
                        max_length=12,
                    ),
                ),
                ("decision", models.TextField()),
                ("at", models.DateTimeField(default=arena.base.clock.now)),
                ("final_at", models.DateTimeField()),
                ("on_appeal", models.CharField(blank=True, max_length=200)),
                ("share", models.PositiveIntegerField(default=100)),
                (
                    "arena",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="outcomes",
                        to="process.arena",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Policy",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=40)),
                ("version", models.PositiveIntegerField()),
                ("values", models.JSONField()),
                ("set_at", models.DateTimeField(default=arena.base.clock.now)),
                (
                    "set_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Request",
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
                ("text", models.TextField()),
                (
                    "answer",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="request",
                        to="process.comment",
                    ),
                ),
                (
                    "arena",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="requests",
                        to="process.arena",
                    ),
                ),
                (
                    "claimed_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "contribution",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="requests",
                        to="process.contribution",
                    ),
                ),
                (
                    "group",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="requests",
                        to="people.group",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Seat",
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
                ("role", models.CharField(max_length=40)),
                ("role_ref", models.CharField(max_length=40)),
                ("place", models.PositiveIntegerField()),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("open", "Open"),
                            ("invited", "Invited"),
                            ("accepted", "Accepted"),
                            ("ended", "Ended"),
                        ],
                        default="open",
                        max_length=10,
                    ),
                ),
                ("pseudonym", models.PositiveIntegerField()),
                ("blind", models.BooleanField()),
                (
                    "duty",
                    models.CharField(
                        choices=[
                            ("regular", "Regular"),
                            ("alternate", "Alternate"),
                            ("extra", "Extra"),
                            ("reader", "Reader"),
                        ],
                        default="regular",
                        max_length=10,
                    ),
                ),
                ("stratum", models.CharField(blank=True, max_length=120)),
                ("drawn", models.PositiveIntegerField(default=0)),
                ("accepted_version", models.PositiveIntegerField(null=True)),
                ("declared", models.BooleanField(default=False)),
                ("has_spoken", models.BooleanField(default=False)),
                ("walked_in", models.BooleanField(default=False)),
                (
                    "arena",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="seats",
                        to="process.arena",
                    ),
                ),
                (
                    "group",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="seats",
                        to="people.group",
                    ),
                ),
                (
                    "holder",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="seats",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "link",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="seat",
                        to="people.link",
                    ),
                ),
            ],
            options={
                "ordering": ["place", "pk"],
            },
        ),
        migrations.CreateModel(
            name="Conflict",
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
                ("item", models.PositiveIntegerField(null=True)),
                (
                    "source",
                    models.CharField(
                        choices=[
                            ("crux", "Suggested by Crux"),
                            ("self", "Their own disclosure"),
                            ("other", "Reported by someone else"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("suggested", "Suggested"),
                            ("disclosed", "Disclosed"),
                            ("proposed", "Awaiting a ruling"),
                            ("cleared", "Cleared"),
                            ("mitigated", "Mitigated"),
                            ("recused", "Recused"),
                            ("lapsed", "Lapsed"),
                        ],
                        db_index=True,
                        max_length=10,
                    ),
                ),
                ("details", models.TextField(blank=True)),
                ("for_officers", models.BooleanField(default=False)),
                ("signs", models.JSONField(default=list)),
                ("opened_at", models.DateTimeField(default=arena.base.clock.now)),
                (
                    "remedy",
                    models.CharField(
                        blank=True,
                        choices=[("mitigate", "Mitigation"), ("recuse", "Recusal")],
                        max_length=10,
                    ),
                ),
                ("proposal", models.TextField(blank=True)),
                ("trail", models.JSONField(default=list)),
                (
                    "arena",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="conflicts",
                        to="process.arena",
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="conflicts",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "seat",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="conflicts",
                        to="process.seat",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Signal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("item", models.PositiveIntegerField()),
                ("favours", models.BooleanField()),
                (
                    "arena",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="signals",
                        to="process.arena",
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Stage",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("phase", models.CharField(max_length=40)),
                ("round", models.PositiveIntegerField()),
                ("opened_at", models.DateTimeField(default=arena.base.clock.now)),
                ("due_at", models.DateTimeField()),
                ("closed_at", models.DateTimeField(null=True)),
                ("extended", models.BooleanField(default=False)),
                ("released", models.BooleanField(default=False)),
                ("extra_place", models.PositiveIntegerField(null=True)),
                ("extra_items", models.JSONField(default=list)),
                ("tainted", models.BooleanField(default=False)),
                ("is_rerun", models.BooleanField(default=False)),
                (
                    "arena",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="stages",
                        to="process.arena",
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.CreateModel(
            name="Snapshot",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(default=arena.base.clock.now)),
                ("salts", models.JSONField()),
                ("digests", models.JSONField()),
                ("digest", models.CharField(max_length=64)),
                ("contributions", models.JSONField()),
                ("corrections", models.JSONField()),
                ("sources", models.JSONField()),
                (
                    "arena",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="snapshots",
                        to="process.arena",
                    ),
                ),
                (
                    "stage",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="snapshot",
                        to="process.stage",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Result",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(default=arena.base.clock.now)),
                ("salts", models.JSONField()),
                ("digests", models.JSONField()),
                ("digest", models.CharField(max_length=64)),
                ("key", models.CharField(max_length=40)),
                ("version", models.PositiveIntegerField()),
                ("signals", models.JSONField(default=list)),
                ("roll", models.PositiveIntegerField(default=0)),
                ("givens", models.JSONField(default=dict)),
                ("figures", models.JSONField()),
                (
                    "arena",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="results",
                        to="process.arena",
                    ),
                ),
                (
                    "outcome",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="results",
                        to="process.outcome",
                    ),
                ),
                (
                    "stage",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="results",
                        to="process.stage",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.AddField(
            model_name="contribution",
            name="stage",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="contributions",
                to="process.stage",
            ),
        ),
        migrations.CreateModel(
            name="Tombstone",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("erased", models.BooleanField(default=False)),
                ("reason", models.TextField()),
                ("lifted_at", models.DateTimeField(null=True)),
                (
                    "arena",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="tombstones",
                        to="process.arena",
                    ),
                ),
                (
                    "comment",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="process.comment",
                    ),
                ),
                (
                    "contribution",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="process.contribution",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Turn",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("item", models.PositiveIntegerField(null=True)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("open", "Open"),
                            ("submitted", "Submitted"),
                            ("late", "Late"),
                            ("missed", "Missed"),
                            ("excused", "Excused"),
                            ("struck", "Struck"),
                            ("set_aside", "Set Aside"),
                            ("recused", "Recused"),
                            ("abstained", "Abstained"),
                            ("declined", "Declined"),
                            ("unneeded", "Unneeded"),
                        ],
                        db_index=True,
                        default="open",
                        max_length=10,
                    ),
                ),
                ("due_at", models.DateTimeField()),
                ("overdue", models.BooleanField(default=False)),
                ("skip_asked", models.BooleanField(default=False)),
                ("skip_reason", models.TextField(blank=True)),
                (
                    "seat",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="turns",
                        to="process.seat",
                    ),
                ),
                (
                    "stage",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="turns",
                        to="process.stage",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.AddField(
            model_name="contribution",
            name="turn",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="contributions",
                to="process.turn",
            ),
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(max_length=64)),
                ("name", models.CharField(max_length=200)),
                ("size", models.PositiveIntegerField()),
                (
                    "arena",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="uploads",
                        to="process.arena",
                    ),
                ),
                (
                    "uploader",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Version",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(default=arena.base.clock.now)),
                ("salts", models.JSONField()),
                ("digests", models.JSONField()),
                ("digest", models.CharField(max_length=64)),
                ("number", models.PositiveIntegerField()),
                ("amends", models.PositiveIntegerField(null=True)),
                ("rules", models.JSONField()),
                ("reason", models.TextField(blank=True)),
                (
                    "arena",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="versions",
                        to="process.arena",
                    ),
                ),
                (
                    "author",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.CreateModel(
            name="Draft",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("phase", models.CharField(max_length=40)),
                ("form", models.JSONField()),
                ("saved_at", models.DateTimeField()),
                ("revision", models.PositiveIntegerField(default=0)),
                ("tab", models.CharField(blank=True, max_length=40)),
                (
                    "arena",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="drafts",
                        to="process.arena",
                    ),
                ),
                (
                    "author",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("arena", "author", "phase"), name="one_draft")
                ],
            },
        ),
        migrations.CreateModel(
            name="Edition",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("phase", models.CharField(max_length=40)),
                ("round", models.PositiveIntegerField()),
                ("number", models.PositiveIntegerField()),
                ("values", models.JSONField()),
                ("at", models.DateTimeField(default=arena.base.clock.now)),
                ("signers", models.JSONField(default=list)),
                (
                    "arena",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="editions",
                        to="process.arena",
                    ),
                ),
                (
                    "author",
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
                    models.UniqueConstraint(
                        fields=("arena", "phase", "round", "number"), name="one_edition"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(default=arena.base.clock.now)),
                ("salts", models.JSONField()),
                ("digests", models.JSONField()),
                ("digest", models.CharField(max_length=64)),
                ("sequence", models.PositiveIntegerField()),
                ("previous", models.CharField(blank=True, max_length=64)),
                ("kind", models.CharField(max_length=40)),
                ("values", models.JSONField()),
                (
                    "actor",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "arena",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="events",
                        to="process.arena",
                    ),
                ),
            ],
            options={
                "ordering": ["sequence"],
                "constraints": [
                    models.UniqueConstraint(fields=("arena", "sequence"), name="no_forks")
                ],
            },
        ),
        migrations.CreateModel(
            name="Item",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("version", models.PositiveIntegerField(default=1)),
                ("name", models.CharField(blank=True, max_length=140)),
                ("text", models.TextField()),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("judged", "Judged"),
                            ("offered", "Offered"),
                            ("admitted", "Admitted"),
                            ("rejected", "Rejected"),
                        ],
                        default="judged",
                        max_length=10,
                    ),
                ),
                (
                    "arena",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="items",
                        to="process.arena",
                    ),
                ),
                (
                    "contribution",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="created",
                        to="process.contribution",
                    ),
                ),
            ],
            options={
                "ordering": ["number", "version"],
                "constraints": [
                    models.UniqueConstraint(fields=("arena", "number", "version"), name="one_item")
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="mechanism",
            constraint=models.UniqueConstraint(fields=("slug", "version"), name="one_version"),
        ),
        migrations.AddConstraint(
            model_name="arena",
            constraint=models.UniqueConstraint(
                fields=("proposer", "request_key"), name="one_per_request"
            ),
        ),
        migrations.AddConstraint(
            model_name="policy",
            constraint=models.UniqueConstraint(fields=("name", "version"), name="one_edit"),
        ),
        migrations.AddConstraint(
            model_name="signal",
            constraint=models.UniqueConstraint(
                fields=("arena", "item", "person"), name="one_signal"
            ),
        ),
        migrations.AddConstraint(
            model_name="stage",
            constraint=models.UniqueConstraint(fields=("arena", "number"), name="one_stage"),
        ),
        migrations.AddConstraint(
            model_name="version",
            constraint=models.UniqueConstraint(fields=("arena", "number"), name="one_number"),
        ),
    ]
