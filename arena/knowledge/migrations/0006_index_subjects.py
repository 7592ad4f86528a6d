import re
from typing import Any

from django.db import migrations


def index_subjects(apps: Any, schema_editor: Any) -> None:
    """Arenas named hypotheses in their terms before any brief listed them."""
    subject = apps.get_model("knowledge", "ArenaSubject")
    for arena, terms in apps.get_model("process", "Arena").objects.values_list("pk", "rules"):
        linked = (link.get("ref", "") for link in terms.get("links", {}).values())
        for ref in {*terms.get("subjects", ()), *linked}:
            if re.fullmatch(r"hypothesis:[1-9][0-9]{0,8}", ref):
                subject.objects.create(arena_id=arena, ref=ref)


class Migration(migrations.Migration):
    dependencies = [("knowledge", "0005_written_and_related")]

    operations = [migrations.RunPython(index_subjects, migrations.RunPython.noop)]
