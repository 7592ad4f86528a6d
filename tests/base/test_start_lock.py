import pytest
from django.db import connection

from arena.base import schema

pytestmark = pytest.mark.postgres

HOLDERS = """
    SELECT state FROM pg_locks JOIN pg_stat_activity USING (pid)
    WHERE locktype = 'advisory' AND datname = current_database()
"""


@pytest.mark.skipif(connection.vendor != "postgresql", reason="needs PostgreSQL")
@pytest.mark.django_db(transaction=True)
def test_a_start_is_locked_by_a_transaction_which_no_pooler_can_hand_on(monkeypatch):
    seen = []

    def migrate(*arguments, **options):
        with connection.cursor() as cursor:
            cursor.execute(HOLDERS)
            seen.extend(cursor.fetchall())

    monkeypatch.setattr(schema, "call_command", migrate)
    schema.bring_up_to_date()

    assert seen == [("idle in transaction",)]
