"""`crux backup` and `crux restore`, run as an operator runs them."""

import json
import os
import signal
import sqlite3
import subprocess
from contextlib import closing, contextmanager, suppress
from zipfile import ZipFile

import pytest

from arena.base.backups import archive
from tests.faults.sites import PATIENCE, Site, Writers, get
from tests.servers import CRUX, environment, until

pytestmark = pytest.mark.slow
AWKWARD = '{"z": [1.0, 1e+16, -0.0, 1e-07, 0.1, 12345678901234567890123], "a": "1e+16 \\u00e9"}'


def contents(site):
    """Of a SQLite database, as it is stored: every row, and the last id of each table."""
    names = site.sql("SELECT name FROM sqlite_master WHERE type = 'table'")
    ours = {name for (name,) in names} - {"django_migrations", "crux_cache", "sqlite_sequence"}
    # An index of words is made afresh, and is not a copy.
    for (index,) in site.sql("SELECT name FROM sqlite_master WHERE sql LIKE 'CREATE VIRTUAL%'"):
        ours = {name for name in ours if not name.startswith(index)}
    with closing(sqlite3.connect(site.data / "crux.sqlite3")) as database:
        rows = {table: rows_of(database, table) for table in ours}
    last_ids = site.sql("SELECT name, seq FROM sqlite_sequence WHERE seq > 0")
    return rows | {"ids": sorted(last for last in last_ids if last[0] in ours)}


def rows_of(database, table):
    """By the key, and then the columns' names. SQLite moves a column that a migration alters."""
    described = "SELECT name FROM pragma_table_info(?) ORDER BY pk DESC, name"
    columns = ", ".join(f'"{name}"' for (name,) in database.execute(described, [table]))
    return database.execute(f'SELECT {columns} FROM "{table}" ORDER BY 1').fetchall()


def with_keys_sorted(tables):
    """PostgreSQL keeps no order among the keys of JSON."""

    def plain(value):
        try:
            return json.dumps(json.loads(value), sort_keys=True)
        except (TypeError, ValueError):
            return value

    return {name: [[*map(plain, row)] for row in rows] for name, rows in tables.items()}


def altered(backup, path, member, change):
    """A copy with a sound checksum, whose fault shows only once it is being restored."""
    with ZipFile(backup) as source, archive.writing(path) as copy:
        for name in source.namelist():
            copy.writestr(name, change(source.read(name)) if name == member else source.read(name))
    return path


def test_nothing_is_lost_from_sqlite_to_postgresql_and_back(demo_data, postgres, tmp_path):
    first, again, back = (Site(data) for data in (demo_data, tmp_path / "again", tmp_path / "back"))
    moved = Site(tmp_path / "moved", postgres.new_database())
    first.sql(
        "INSERT INTO people_reply (id, account_id, key, request, body, at) VALUES "
        f"(9001, 1, 'a', 'x', '{AWKWARD}', '2031-03-03 09:00:00.000001'), "
        "(9002, 1, 'b', 'x', 'null', '2031-03-03 09:00:00'), (9003, 1, 'c', 'x', '1', '')"
    )
    first.sql("DELETE FROM people_reply WHERE id = 9003")
    first.does("backup", tmp_path / "first.zip")

    again.does("restore", tmp_path / "first.zip")
    assert contents(again) == contents(first) and again.files() == first.files()
    assert "holds demo data" in again.refuses("serve")

    moved.does("restore", tmp_path / "first.zip")
    assert "every record is intact" in moved.does("verify")
    moved.does("backup", tmp_path / "moved.zip")
    back.does("restore", tmp_path / "moved.zip")
    assert with_keys_sorted(contents(back)) == with_keys_sorted(contents(first))
    assert back.files() == first.files() and len(first.files()) > 10
    assert moved.sql("SELECT nextval('people_reply_id_seq')") == [(9004,)]


@contextmanager
def backup_under_way(site, path):
    """Pipes among the uploads hold it up: the second, just after it has begun its snapshot."""

    def once_it_is_read(pipe):
        def opened():
            assert run.poll() is None
            with suppress(OSError):
                return os.fdopen(os.open(pipe, os.O_WRONLY | os.O_NONBLOCK), "wb")

        return until(opened, PATIENCE)

    first, second = site.data / "uploads/first", site.data / "uploads/second"
    os.mkfifo(first)
    run = subprocess.Popen([CRUX, "backup", path], env=environment(site.data, **site.variables))
    try:
        with once_it_is_read(first):
            os.mkfifo(second)
        with once_it_is_read(second):
            yield run
        run.wait(PATIENCE)
    finally:
        run.kill()
    first.unlink()
    second.unlink()


@pytest.fixture(params=["SQLite", "PostgreSQL"])
def either(request, played_backup, tmp_path):
    if request.param == "SQLite":
        return request.getfixturevalue("site")
    site = Site(tmp_path / "data", request.getfixturevalue("postgres").new_database())
    site.does("restore", played_backup.path)
    site.scene = played_backup.scene
    return site


def test_a_backup_taken_while_serving_replaces_later_data_only_when_told_to(either, tmp_path):
    site, backup = either, tmp_path / "crux.zip"
    with site.server() as server, Writers(site.scene, server.url) as writers:
        writers.go_on(3)
        earlier = list(writers.acknowledged)
        with backup_under_way(site, backup) as run:
            writers.go_on(8)
            writers.stop.set()
        assert run.returncode == 0
        assert "Stop every server" in site.refuses("restore", "--overwrite", backup)
    assert (writers.refused, writers.cut_off) == ([], [])
    assert backup.stat().st_mode & 0o077 == 0

    files = site.files() | {"uploads/first": b"", "uploads/second": b""}
    for name in ("secret.key", "uploads/later"):
        (site.data / name).write_text("Newer than the backup.")
    next(site.data.glob("uploads/*/*")).unlink()
    later = site.files()
    assert "add --overwrite" in site.refuses("restore", backup)
    orphaned = altered(backup, tmp_path / "x.zip", "tables/people_user.jsonl", first_id_changed)
    assert "foreign key" in site.refuses("restore", "--overwrite", orphaned)
    assert site.files() == later and site.lacks(writers.acknowledged) == []

    site.does("restore", "--overwrite", backup)
    assert site.files() == files and "every record is intact" in site.does("verify")
    # Of the eight that came during the backup, each of four writers may have begun one before it.
    assert site.lacks(earlier) == [] and len(site.lacks(writers.acknowledged)) >= 4


def first_id_changed(rows):
    return rows.replace(b"[1,", b"[9999,", 1)


def test_a_backup_of_an_earlier_release_is_migrated(site, postgres, tmp_path):
    """These migrations add a table, change rows, and then alter the table that they changed."""
    site.does("migrate", "base", "0001")
    site.does("migrate", "account", "0005")
    site.sql(
        'INSERT INTO account_emailaddress (email, verified, "primary", user_id) '
        "VALUES ('Capitals@Example.org', 0, 0, 1)"
    )
    site.does("backup", tmp_path / "old.zip")

    later = Site(tmp_path / "later", postgres.new_database())
    later.does("restore", tmp_path / "old.zip")
    assert later.count("account_emailaddress WHERE email = 'capitals@example.org'") == 1
    with later.server() as server:
        assert "Sign out" in get(server.url, cookies=site.scene.cookies).text
        until(lambda: get(f"{server.url}/healthz").json()["worker"] == "ok", PATIENCE)


def test_a_ruined_database_is_named_as_such_and_can_be_restored_over(site, played_backup, tmp_path):
    for name in ("crux.sqlite3", "crux.sqlite3-wal"):
        (site.data / name).write_bytes(b"Not a database. " * 1000)
    backup = tmp_path / "crux.zip"
    backup.write_bytes(played_backup.path.read_bytes())

    assert "file is not a database" in site.refuses("backup", backup)
    assert list(tmp_path.glob(".*")) == []
    site.variables["CRUX_SECRET_KEY"] = "Another one."
    run = site.crux("restore", "--overwrite", backup)
    assert run.returncode == 0 and "CRUX_SECRET_KEY is not the key" in run.stderr
    assert site.sql("PRAGMA integrity_check") == [("ok",)] and site.count("process_arena") == 2


def test_a_backup_that_is_stopped_leaves_nothing_behind(site, tmp_path):
    (folder := tmp_path / "backups").mkdir()
    with backup_under_way(site, folder / "crux.zip") as run:
        assert [path.suffix for path in folder.iterdir()] == [".unfinished"]
        run.terminate()
    assert (run.returncode, list(folder.iterdir())) == (128 + signal.SIGTERM, [])
