from contextlib import closing

import pytest
from django.apps import apps
from django.db import IntegrityError, connection, connections, transaction
from django.utils import timezone

from arena.base import plain_sql, postgres_plans
from arena.people.models import User
from arena.process.models import Draft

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


def test_an_insert_and_an_update_store_what_the_orm_would(debate, clock):
    def held(draft):
        return Draft.objects.values("form", "saved_at", "revision", "tab").get(pk=draft.pk)

    given = {"arena": debate.arena, "author": debate.people.chair, "saved_at": timezone.now()}
    given["form"] = {"said": "100% ‘é’ %s", "many": [1, None]}
    ours = plain_sql.insert(Draft(phase="ours", **given))
    theirs = Draft.objects.create(phase="theirs", **given)
    assert ours.pk == theirs.pk - 1 and held(ours) == held(theirs)

    clock.forward(microseconds=1)
    for draft in (ours, theirs):
        draft.form, draft.saved_at = {"said": "Other"}, timezone.now()
    plain_sql.update(ours, "form", "saved_at")
    theirs.save()
    assert held(ours) == held(theirs) and held(ours)["form"] == {"said": "Other"}


def test_a_row_that_it_read_can_be_saved_by_the_orm(people):
    [chair], before = plain_sql.rows(User, "id = %s", people.chair.pk), User.objects.count()
    chair.name = "Renamed"
    chair.save()

    assert (User.objects.get(pk=chair.pk).name, User.objects.count()) == ("Renamed", before)


def test_its_errors_are_djangos(people):
    with pytest.raises(IntegrityError), transaction.atomic():
        plain_sql.insert(User.objects.get(pk=people.chair.pk))


@pytest.mark.parametrize("is_pooled", [False, True])
def test_postgresql_keeps_a_plan_unless_a_pooler_is_between(db, monkeypatch, is_pooled):
    if connection.vendor != "postgresql":
        pytest.skip("SQLite's driver keeps its own")
    own = connections.create_connection("default")
    if is_pooled:  # It gives each client an id of its own making.
        monkeypatch.setattr("psycopg.ConnectionInfo.backend_pid", -1)
    own.ensure_connection()
    with closing(own), postgres_plans.cursor(own) as cursor:
        for number in range(3):
            cursor.execute("SELECT 1 + %s", [number])
        cursor.execute("SELECT statement FROM pg_prepared_statements", [])

        assert cursor.fetchall() == ([] if is_pooled else [("SELECT 1 + $1",)])


def test_a_search_for_one_match_is_planned_for_its_own_values(people):
    """If a few people hold most seats, one plan for everyone would read all seats for the rest."""
    if connection.vendor != "postgresql":
        pytest.skip("SQLite does not plan by the values")
    every = "SELECT id AS sought FROM people_user WHERE name = %s"
    for sql in [every, f"{every} LIMIT 1"] * 3:
        assert plain_sql.column(sql, "Test Chair") == [people.chair.pk]

    kept = plain_sql.column("SELECT statement FROM pg_prepared_statements")
    assert [sql for sql in kept if "sought" in sql] == [every.replace("%s", "$1")]
