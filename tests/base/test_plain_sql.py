import pytest
from django.apps import apps

from arena.base import plain_sql
from arena.people.models import User

pytestmark = pytest.mark.postgres


def test_rows_are_as_the_orm_gives_them(debate):
    def held(row):
        return [
            (value, type(value)) for value in (getattr(row, f.attname) for f in row._meta.fields)
        ]

    debate.play_to(None)
    labels = ("process", "people", "evidence", "knowledge", "reading", "notices")
    models = [model for label in labels for model in apps.get_app_config(label).get_models()]
    filled = [model for model in models if model.objects.exists()]

    assert len(filled) > 15
    for model in filled:
        plain = plain_sql.rows(model, f"true ORDER BY {model._meta.pk.column}")
        assert list(map(held, plain)) == list(map(held, model.objects.order_by("pk"))), model


def test_a_value_stays_a_value(people):
    assert plain_sql.rows(User, "name = %s", "' OR 1=1 --") == []
    assert plain_sql.rows(User, "name = %s", "Test Chair") == [people.chair]


def test_an_update_writes_only_those_fields_of_that_row(people):
    others = list(User.objects.exclude(pk=people.chair.pk).values())
    people.chair.name, people.chair.is_active, people.chair.email = "O'Chair", False, "not@kept"

    plain_sql.update(people.chair, "name", "is_active")

    stored = User.objects.get(pk=people.chair.pk)
    assert (stored.name, stored.is_active, stored.email == "not@kept") == ("O'Chair", False, False)
    assert list(User.objects.exclude(pk=people.chair.pk).values()) == others
