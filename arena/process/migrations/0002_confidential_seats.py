from typing import Any

from django.db import migrations, models

PARTIES = {"role:proponent", "role:opponent", "role:submitter"}


def mark_seats(apps: Any, schema_editor: Any) -> None:
    """Those of each role whose blind answers are already out."""
    for arena in apps.get_model("process", "Arena").objects.iterator():
        blind = {
            p["key"]: p for p in arena.rules["procedure"]["phases"] if p["identity"] == "blind"
        }
        for stage in arena.stages.filter(phase__in=blind).order_by("number"):
            phase = blind[stage.phase]
            kind = "phase-opened" if phase["reveal"] == "at_once" else "phase-closed"
            if event := arena.events.filter(kind=kind, values__stage=stage.number).first():
                seats = arena.seats.filter(role__in=phase["who"], confidential_after=None)
                seats = seats.exclude(role="audience").exclude(role_ref__in=PARTIES)
                seats.update(confidential_after=event.sequence)


class Migration(migrations.Migration):
    dependencies = [("process", "0001_initial")]

    operations = [
        migrations.AddField(
            model_name="seat",
            name="confidential_after",
            field=models.PositiveIntegerField(null=True),
        ),
        migrations.RunPython(mark_seats, migrations.RunPython.noop),
    ]
