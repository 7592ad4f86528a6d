"""What a migration works out from older rows is what would have been stored at the time."""

from importlib import import_module

from django.apps import apps

from arena.process.actions import outcomes
from arena.process.models import Action, ItemChange
from arena.process.queries.installed import mechanism
from arena.tools.rehearsal import Rehearsal
from tests.cast import Trial
from tests.governance.test_what_stands import with_an_action

ITEMS = import_module("arena.process.migrations.0005_store_items_and_lapse_actions")


def test_added_and_reworded_items_get_the_numbers_that_they_had(db):
    Rehearsal(mechanism("delphi")).play()
    rows = ItemChange.objects.order_by("pk").values_list(
        "stage", "contribution", "key", "number", "parent", "text", "details"
    )
    before = list(rows.all())
    ItemChange.objects.all().delete()

    ITEMS.store_items(apps, None)

    assert list(rows.all()) == before and len({row[2] for row in before}) == 2


def test_only_the_actions_of_an_outcome_that_has_gone_lapse(people, clock):
    kept, voided = Trial(people).decide(), Trial(people, override="Again.").decide()
    actions = [with_an_action(trial, people.expert) for trial in (kept, voided)]
    voided.do(outcomes.void, people.administrator, reason="Forged.")
    Action.objects.update(lapsed_at=None)

    ITEMS.lapse_actions(apps, None)

    assert list(Action.objects.filter(lapsed_at=None)) == actions[:1]
