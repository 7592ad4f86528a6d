from typing import Any

from django.db import migrations
from django.db.models import Q

ASIDE = ("role:presiding-officer", "role:audience", "role:evidence-master")


def note_agents(apps: Any, schema_editor: Any) -> None:
    """What agents argued or judged is labelled, and its finding is weighed again at the start."""
    inquiries = apps.get_model("knowledge", "Inquiry").objects
    seats = apps.get_model("process", "Seat").objects.exclude(role_ref__in=ASIDE)
    held = seats.filter(Q(state="accepted") | Q(has_spoken=True), holder__isnull=False)
    with_agents = held.filter(holder__owner__isnull=False).values("arena")
    arenas = apps.get_model("process", "Arena").objects.filter(pk__in=inquiries.values("arena"))
    arenas.filter(pk__in=with_agents).update(agents="all")
    arenas.filter(pk__in=held.filter(holder__owner=None).values("arena"), agents="all").update(
        agents="some"
    )
    inquiries.filter(arena__in=with_agents).update(footing="")


class Migration(migrations.Migration):
    dependencies = [("knowledge", "0008_adoption"), ("process", "0010_agents")]

    operations = [migrations.RunPython(note_agents, migrations.RunPython.noop)]
