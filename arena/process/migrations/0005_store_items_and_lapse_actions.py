from typing import Any

from django.db import migrations

from arena.spec import Terms
from arena.spec.current_items import ItemEdit, changes_in, current_items_of, itemised
from arena.spec.rules import Answer


def store_items(apps: Any, schema_editor: Any) -> None:
    for arena in apps.get_model("process", "Arena").objects.iterator():
        phases = arena.rules["procedure"]["phases"]
        if keys := [phase["key"] for phase in phases if phase.get("adds") or phase.get("rewords")]:
            _store(arena, keys)


def _store(arena: Any, keys: list[str]) -> None:
    terms = Terms.model_validate(arena.rules)
    procedure, stored = terms.procedure, dict[tuple[int, str], list[ItemEdit]]()
    for stage in arena.stages.filter(phase__in=keys, closed_at__isnull=False).order_by("number"):
        counted = stage.contributions.exclude(turn__state__in=["struck", "set_aside"])
        rows = {(row.voice, row.item): row for row in counted.filter(replacement=None)}
        given = (Answer(stage.phase, stage.round, r.item, r.voice, r.values) for r in rows.values())
        current_items, phase = current_items_of(terms, [], stored), procedure.phase(stage.phase)
        for change in changes_in(
            current_items, phase, list(itemised(procedure, given)), procedure.items
        ):
            stored.setdefault((stage.round, stage.phase), []).append(change)
            about = change.parent or change.number
            arena.item_changes.create(
                stage=stage,
                contribution=rows.get((change.voice, about)) or rows[change.voice, None],
                **{n: getattr(change, n) for n in ("key", "number", "parent", "text", "details")},
            )


def lapse_actions(apps: Any, schema_editor: Any) -> None:
    """Those that were set before their outcome was voided, sent back or reversed."""
    for action in apps.get_model("process", "Action").objects.filter(done_at=None):
        events = action.arena.events.order_by("sequence")
        made = events.filter(kind="action-set", values__title=action.title).last()
        decided = events.filter(kind="decided", sequence__lt=made.sequence).last() if made else None
        declined = False
        for event in events.filter(sequence__gt=made.sequence) if made else []:
            declined = declined or event.kind == "item-withdrawn"
            is_new = event.kind == "decided" and decided and event.values != decided.values
            sent_back = event.values.get("ruling") == "remanded"
            if event.kind in ("voided", "withdrawn") or sent_back or (is_new and not declined):
                action.lapsed_at = event.at
                action.save(update_fields=["lapsed_at"])
                break


class Migration(migrations.Migration):
    dependencies = [("process", "0004_item_changes_and_lapses")]

    operations = [
        migrations.RunPython(store_items, migrations.RunPython.noop),
        migrations.RunPython(lapse_actions, migrations.RunPython.noop),
    ]
