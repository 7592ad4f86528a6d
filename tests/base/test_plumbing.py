import logging
from datetime import UTC, datetime

import pytest
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from arena.base import digests, heartbeat, tables, text, times
from arena.base.data_folder import DataFolder
from arena.base.logs import WithoutSecrets
from tests.cast import refused

pytestmark = pytest.mark.postgres


def test_equal_values_get_different_digests():
    assert digests.seal({"score": 3})[1] != digests.seal({"score": 3})[1]


def test_broken_seals_names_what_was_changed_added_and_removed():
    salts, sealed = digests.seal({"a": 1, "b": 2, "c": 3})
    assert digests.broken_seals({"a": 1, "b": 2, "c": 3}, salts, sealed) == []
    assert digests.broken_seals({"a": 1, "b": 9, "d": 4}, salts, sealed) == ["b", "c", "d"]


@pytest.mark.parametrize(
    ("zone", "shown"),
    [
        ("Europe/Berlin", "Mon 3 Mar 2031, 10:00 CET"),
        ("Asia/Kolkata", "Mon 3 Mar 2031, 14:30 IST"),
        ("America/Sao_Paulo", "Mon 3 Mar 2031, 06:00 UTC-03"),
        (times.ANYWHERE_ON_EARTH, "Sun 2 Mar 2031, 21:00 AoE"),
    ],
)
def test_a_time_names_its_zone(zone, shown):
    with timezone.override(zone):
        assert times.in_words(datetime(2031, 3, 3, 9, tzinfo=UTC)) == shown


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_text_file_reads_the_same_in_any_usual_encoding(encoding):
    assert text.decode("é’ Sørensen".encode(encoding)) == "é’ Sørensen"


@pytest.mark.parametrize("content", [b"%PDF-1.7\n\x00\x01", "a,b\n1,2".encode("utf-16-le")])
def test_a_binary_file_is_no_table(content):
    with refused("not-text", "UTF-8"):
        tables.read(content, ["a"])


def test_the_secret_key_is_private_and_stable(tmp_path):
    folder = DataFolder(tmp_path / "data")
    folder.prepare(demo=False)
    key = folder.secret_key()
    folder.prepare(demo=False)
    assert folder.secret_key() == key and len(key) >= 50
    assert folder.key_file.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(("first", "code"), [(True, "demo-folder"), (False, "real-folder")])
def test_demo_and_real_data_never_share_a_folder(tmp_path, first, code):
    DataFolder(tmp_path).prepare(demo=first)
    with refused(code, "CRUX_DATA_DIR"):
        DataFolder(tmp_path).prepare(demo=not first)


def test_a_link_never_reaches_the_log():
    record = logging.makeLogRecord({"msg": "Error: %s", "args": ("/join/s3cr-et_x/",)})
    assert WithoutSecrets().format(record) == "Error: /join/…/"


def test_pages_have_a_strict_policy_and_are_never_cached(db, client):
    response = client.get("/")
    policy = response["Content-Security-Policy"]
    assert "default-src 'none'" in policy and "unsafe" not in policy
    assert "no-store" in response["Cache-Control"]


def test_an_unknown_host_is_told_which_setting_to_change(db, client):
    response = client.get("/", headers={"host": "elsewhere.example"})
    assert response.status_code == 400 and b"CRUX_BASE_URL" in response.content


def test_health_reports_the_database_and_whether_a_worker_has_run_lately(db, client, clock):
    def health():
        response = client.get("/healthz")
        return response.status_code, response.json()

    assert health() == (200, {"database": "ok", "worker": "stopped"})
    heartbeat.beat()
    assert health() == (200, {"database": "ok", "worker": "ok"})
    clock.forward(minutes=3)
    assert health() == (200, {"database": "ok", "worker": "stopped"})


def test_a_squash_replaces_all_its_apps_migrations_and_needs_no_more_than_they_do():
    """Or a backup from before some other app's migration would seem to have had it."""
    loader = MigrationLoader(None, replace_migrations=False)
    for key, squash in loader.replacements.items():
        others = sorted(one for one in loader.disk_migrations if one[0] == key[0] and one != key)
        needed = set(loader.graph.forwards_plan(others[-1]))
        ours = {one for one in squash.dependencies if one[0] not in ("mfa", "socialaccount")}
        assert (squash.replaces, ours - needed) == (others, set()), key
