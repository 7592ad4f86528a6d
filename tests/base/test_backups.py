"""What `backup` and `restore` refuse. Their journeys are in `tests/faults`."""

import json
from zipfile import ZipFile

import pytest
from django.core.management import CommandError, call_command

from arena.base import clock
from arena.base.backups import archive, taking
from arena.base.backups.restoring import restore
from arena.base.backups.tables import for_jsonb
from arena.base.data_folder import DataFolder
from tests.cast import refused

pytestmark = pytest.mark.postgres

ODD_TABLE = {
    "tables": {"odd": {"columns": ["id"], "rows": 0, "last_id": None}},
    "members": ["secret.key", "tables/odd.jsonl"],
}


@pytest.fixture
def folder(settings, tmp_path):
    settings.DATA_FOLDER = DataFolder(tmp_path / "data")
    return settings.DATA_FOLDER


def written(path, members=("secret.key",), **stated):
    usual = {"release": "9.0", "taken_at": clock.now().isoformat(), "demo": False, "uploads": 0}
    manifest = {"format_version": 1, "migrations": [], "tables": {}, **usual, **stated}
    with archive.writing(path) as backup:
        for name in members:
            backup.writestr(name, "Something.")
        backup.writestr("manifest.json", json.dumps(manifest))
    return path


def test_a_change_to_any_byte_is_refused_and_so_is_any_lost_end(folder, tmp_path):
    path = written(tmp_path / "crux.zip")
    whole = path.read_bytes()
    with archive.reading(path) as (_, manifest), ZipFile(path) as plain:
        assert manifest.release == "9.0" and plain.testzip() is None
    for at in range(len(whole)):
        for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]):
            path.write_bytes(damaged)
            with refused("damaged"):
                restore(path, overwrite=True)
    assert not folder.path.exists()


@pytest.mark.parametrize(
    ("stated", "code", "saying"),
    [
        ({"format_version": 2, "tables": "Laid out anew."}, "newer-backup", "its format is 2"),
        ({"migrations": [["process", "9999_later"]]}, "newer-backup", "process.9999_later"),
        ({"tables": None}, "damaged", "its manifest cannot be read"),
        ({"members": []}, "damaged", "it lacks secret.key"),
        ({"uploads": 1}, "damaged", "its uploads"),
        (ODD_TABLE, "other-tables", "they differ in"),
    ],
)
def test_a_backup_that_cannot_be_restored_is_refused_before_anything_is_made(
    folder, tmp_path, stated, code, saying
):
    with refused(code, saying):
        restore(written(tmp_path / "crux.zip", **stated), overwrite=True)
    assert not folder.path.exists()


@pytest.mark.parametrize(("name", "saying"), [("absent", "No such file"), ("", "is not a file")])
def test_restoring_what_is_not_there_exits_2(folder, tmp_path, name, saying):
    with pytest.raises(CommandError, match=saying) as caught:
        call_command("restore", tmp_path / name)
    assert caught.value.returncode == 2


@pytest.mark.parametrize(
    ("name", "saying"),
    [
        ("data/secret.key", "is not a Crux backup, so it was kept"),
        ("data", "is not a file"),
        ("absent/crux.zip", "No such file"),
        ("uploads/crux.zip", "is among the uploads"),
    ],
)
def test_a_backup_is_not_written_where_it_would_do_harm(db, folder, tmp_path, name, saying):
    folder.prepare(demo=False)
    key = folder.secret_key()
    with refused("unwritable-file", saying):
        taking.back_up(tmp_path / name)
    assert folder.secret_key() == key


def test_a_backup_without_the_data_folder_is_refused(db, folder, tmp_path):
    with refused("no-installation", "CRUX_DATA_DIR"):
        taking.back_up(tmp_path / "crux.zip")


@pytest.mark.parametrize(
    ("stored", "given"),
    [
        (
            "[1e+16, -1.5e+20, 1e-07, 1.0]",
            "[10000000000000000.0, -150000000000000000000.0, 1e-07, 1.0]",
        ),
        (
            '{"1e+16": "\\" -0.0", "b": [-0.0, -0.05]}',
            '{"1e+16": "\\" -0.0", "b": [-1e-400, -0.05]}',
        ),
    ],
)
def test_numbers_are_spelt_so_that_postgresql_gives_the_same_ones_back(stored, given):
    assert for_jsonb(stored) == given
    assert json.dumps(json.loads(given)) == stored
