"""Takes a backup of a site, which may be serving."""

import shutil
from importlib.metadata import version
from pathlib import Path
from zipfile import ZipFile

from django.conf import settings
from django.db import connection

from arena.base import clock, schema
from arena.base.backups import archive, tables
from arena.base.backups.archive import BackupManifest
from arena.base.commands import require_database
from arena.base.refusals import Refusal
from arena.base.storage import uploads
from arena.base.transactions import snapshot


def back_up(path: Path) -> BackupManifest:
    folder = settings.DATA_FOLDER
    require_database()
    key = settings.GIVEN_SECRET_KEY or folder.secret_key()
    if not key:
        message = (
            f"There is no secret key in {folder.path}. Set CRUX_DATA_DIR as the server has it."
        )
        raise Refusal("no-installation", message)
    try:
        _check_destination(path)
        with folder.in_use(), archive.writing(path.resolve()) as backup:
            manifest = _fill(backup)
            backup.writestr(archive.KEY, key)
            backup.writestr(archive.MANIFEST, manifest.model_dump_json(indent=1))
    except OSError as error:
        raise Refusal("unwritable-file", f"Cannot write {path}: {error.strerror}.") from error
    return manifest


def _check_destination(path: Path) -> None:
    if path.resolve().is_relative_to(Path(uploads.location).resolve()):
        raise Refusal("unwritable-file", f"{path} is among the uploads. Choose another folder.")
    if path.exists() and not path.is_file():
        raise Refusal("unwritable-file", f"{path} is not a file. Name one, such as crux.zip.")
    if path.exists() and path.stat().st_size and not archive.is_backup(path):
        message = f"{path} exists and is not a Crux backup, so it was kept. Choose another name."
        raise Refusal("unwritable-file", message)


def _fill(backup: ZipFile) -> BackupManifest:
    """A file is saved before its row and deleted after it, so files are sought on both sides."""
    _add_new_uploads(backup)
    with snapshot():
        applied, taken_at = schema.applied_to(connection, "back up"), clock.now()
        _add_new_uploads(backup)
        described = {}
        for name, model in tables.models_by_table(schema.models_after(applied)).items():
            with backup.open(archive.rows_of(name), "w", force_zip64=True) as file:
                described[name] = tables.dump(model, file)
    return BackupManifest(
        release=version("crux-arena"),
        taken_at=taken_at,
        demo=settings.DATA_FOLDER.demo_mark.exists(),
        migrations=applied,
        tables=described,
        uploads=len(archive.upload_names(backup)),
    )


def _add_new_uploads(backup: ZipFile) -> None:
    added = archive.upload_names(backup)
    for name in (name for name in uploads.names() if name not in added):
        try:
            upload = uploads.open(name)
        except FileNotFoundError:  # It has just been erased.
            continue
        except OSError as error:
            message = f"Cannot read {uploads.path(name)}: {error.strerror}."
            raise Refusal("unreadable-file", message) from error
        with upload, backup.open(archive.UPLOADS + name, "w", force_zip64=True) as copy:
            shutil.copyfileobj(upload, copy)
