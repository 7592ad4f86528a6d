from django.db import migrations, models

TURNS = ["answered", "phase-opened", "phase-closed", "frozen", "tallied"]
ROUTINE = [*TURNS, "commented", "confided", "signalled"]


class Migration(migrations.Migration):
    dependencies = [("process", "0012_turns_in_order")]

    operations = [
        migrations.AddIndex(
            "event", models.Index(fields=["id"], condition=~models.Q(kind__in=kinds), name=name)
        )
        for name, kinds in (("events_but_turns", TURNS), ("unusual_events", ROUTINE))
    ]
