"""`crux move-to-postgres`, run as an operator runs it."""

import sqlite3
import subprocess
import tarfile
from contextlib import closing, contextmanager

import psycopg
import pytest

from tests.faults.postgres import Database
from tests.faults.sites import PATIENCE, Site, Writers, get
from tests.faults.test_backups import contents, with_keys_sorted
from tests.servers import CRUX, ROOT, environment, free_port, shell, until

pytestmark = pytest.mark.slow
MOVE = "move-to-postgres"
TABLES = "pg_tables WHERE schemaname = 'public'"
SEARCHES = """
from django.apps import apps
from arena.base.fulltext import Searchable, holding
for model in (one for one in apps.get_models() if issubclass(one, Searchable)):
    print(*sorted(model.objects.filter(pk__in=holding(model, "the")).values_list("pk", flat=True)))
"""
A_DEBATE = """
from tests.cast import Debate, usual_people
print(Debate(usual_people()).play_to(None).outcome is not None)
"""


def stored(site):
    """The log counts too, where a server that was killed left one."""
    paths = [site.data / "crux.sqlite3", *site.data.glob("crux.sqlite3-wal")]
    return b"".join(path.read_bytes() for path in paths), site.files()


def test_the_demo_arrives_with_every_row_sequence_trigger_and_word(demo_data, postgres, tmp_path):
    old, new = Site(demo_data), Site(demo_data, postgres.new_database())
    old.sql("INSERT INTO crux_cache VALUES ('failures', 'five', '2131-03-03 09:00:00')")
    old.sql(
        "INSERT INTO people_reply (id, account_id, key, request, body, at) "
        "VALUES (9003, 1, 'c', 'x', '1', '')"
    )
    old.sql("DELETE FROM people_reply WHERE id = 9003")
    rows, found = contents(old), shell(SEARCHES, data=old.data)
    old.sql("CREATE TABLE my_notes (note)")
    before = stored(old)

    run = new.crux(MOVE)

    total = sum(len(held) for table, held in rows.items() if table != "ids")
    assert run.returncode == 0 and run.stdout.startswith(f"Moved {total:,} rows"), run.stderr
    assert run.stderr.count(f" of {total:,} rows") > 2
    assert f"\n{total:,} of {total:,} rows\n" in run.stderr
    assert "Left behind, as no part of Crux: my_notes." in run.stderr
    assert stored(old) == before
    assert shell(SEARCHES, data=new.data, **new.variables) == found and len(found.split()) > 20
    assert new.count("pg_indexes WHERE indexname LIKE '%_words'") > 0
    assert new.count("crux_cache WHERE value = 'five' AND expires = '2131-03-03 09:00Z'") == 1
    with pytest.raises(psycopg.IntegrityError, match="append-only"):
        new.sql("DELETE FROM process_event")

    new.does("backup", tmp_path / "moved.zip")
    back = Site(tmp_path / "back")
    back.does("restore", tmp_path / "moved.zip")
    assert with_keys_sorted(contents(back)) == with_keys_sorted(rows)
    assert new.sql("SELECT nextval('people_reply_id_seq')") == [(9004,)]
    assert shell(A_DEBATE, data=new.data, **new.variables) == "True"
    assert "every record is intact" in new.does("verify")


def test_the_database_of_the_first_release_is_moved_and_migrated(postgres, tmp_path):
    with tarfile.open(ROOT / "tests/releases/0.1.0/data.tar.xz") as archive:
        for member in filter(tarfile.TarInfo.isfile, archive):
            (path := tmp_path / member.name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(archive.extractfile(member).read())
    old, new = Site(tmp_path / "data"), Site(tmp_path / "data", postgres.new_database())
    chain = "SELECT id, digest FROM process_event ORDER BY id"
    events, before = old.sql(chain), stored(old)

    new.does(MOVE)

    assert stored(old) == before
    assert new.sql(chain)[: len(events)] == events and len(events) > 500
    assert shell(A_DEBATE, data=new.data, **new.variables) == "True"
    assert "every record is intact" in new.does("verify")
    assert len(shell(SEARCHES, data=new.data, **new.variables).split()) > 20


@contextmanager
def move_under_way(site):
    """It waits to make its table of migrations, since another transaction is making one."""
    variables = environment(site.data, **site.variables)
    with site.database.connect() as holder, holder.transaction(force_rollback=True):
        holder.execute("CREATE TABLE django_migrations ()")
        run = subprocess.Popen([CRUX, MOVE], env=variables, stderr=subprocess.PIPE, text=True)
        try:
            waiting = "pg_stat_activity WHERE datname = current_database()"
            until(lambda: site.count(f"{waiting} AND wait_event_type = 'Lock'"), PATIENCE)
            yield run
        except BaseException:
            run.kill()
            raise


def test_a_move_is_refused_or_cut_short_without_harm_and_then_the_site_goes_on(site, postgres):
    new = Site(site.data, postgres.new_database())
    with site.server() as server, Writers(site.scene, server.url) as earlier:
        earlier.go_on(3)
        assert "Stop every server" in new.refuses(MOVE)
        server.kill()
    before = stored(site)
    assert (site.data / "crux.sqlite3-wal").stat().st_size > 0

    with move_under_way(new) as run:
        run.kill()
        run.communicate()
    assert (new.count(TABLES), stored(site)) == (0, before)

    with closing(sqlite3.connect(site.data / "crux.sqlite3")) as other:
        with move_under_way(new) as run, other:
            other.execute("UPDATE people_user SET name = 'Test Latecomer' WHERE id = 1")
        assert "Something wrote" in run.communicate(timeout=PATIENCE)[1]
        assert (run.returncode, new.count(TABLES)) == (2, 0)
        before = stored(site)
        new.does(MOVE)
        assert stored(site) == before

    assert "is not empty" in new.refuses(MOVE)
    assert "was moved to PostgreSQL" in site.refuses("serve", "--port", "0")
    with new.server() as server, Writers(site.scene, server.url) as later:
        later.go_on(3)
        assert "Sign out" in get(server.url, cookies=site.scene.cookies).text
    assert later.refused == [] and new.lacks(earlier.acknowledged + later.acknowledged) == []


def test_what_cannot_be_moved_is_named_and_no_password_is_shown(site, postgres, tmp_path):
    def refusal(url, data=site.data):
        said = Site(data, Database(url)).refuses(MOVE)
        assert "hunter" not in said
        return said

    empty = postgres.new_database()
    assert "Set CRUX_DATABASE_URL" in site.refuses(MOVE)
    assert "no SQLite database" in refusal(empty.url, tmp_path / "absent")
    nowhere = f"127.0.0.1:{free_port()}/crux"
    assert "Cannot use the database" in refusal(f"postgres://crux:hunter2@{nowhere}")
    assert "CRUX_DATABASE_URL" in refusal(f"postgres://crux:hunter/2@{nowhere}")

    site.sql("UPDATE people_user SET name = hex(zeroblob(500)) WHERE id = 1")
    assert "the table people_user: value too long" in refusal(empty.url)
    assert Site(site.data, empty).count(TABLES) == 0 and not (site.data / "MOVED").exists()
