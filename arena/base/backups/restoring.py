"""Restores a backup. Until the new database takes the old one's place, all can be undone."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from zipfile import ZipFile

from django.apps.registry import Apps
from django.conf import settings
from django.core.exceptions import SuspiciousFileOperation
from django.core.files import File

from arena.base import schema, whole_files
from arena.base.backups import archive, rebuilding, replacing, tables
from arena.base.backups.archive import BackupManifest
from arena.base.refusals import Refusal
from arena.base.storage import uploads
from arena.base.text import listing

UNCHANGED = "Nothing was restored."


def restore(path: Path, *, overwrite: bool) -> BackupManifest:
    folder = settings.DATA_FOLDER
    with archive.reading(path) as (backup, manifest):
        registry, key = _models_of(manifest, path), backup.read(archive.KEY).decode()
        folder.create(demo=manifest.demo)
        with folder.in_use(alone=True):
            if not overwrite:
                _require_no_data(key)
            settings.SECRET_KEY = key  # A migration may need it.
            try:
                _replace_everything(backup, manifest, registry)
            except OSError as error:
                message = f"Cannot write to {folder.path}: {error.strerror}. {UNCHANGED}"
                raise Refusal("unusable-folder", message) from error
            for name in set(uploads.names()) - archive.upload_names(backup):
                uploads.delete(name)
    return manifest


def _models_of(manifest: BackupManifest, path: Path) -> Apps:
    if unknown := schema.unknown_among(manifest.migrations):
        raise Refusal(
            "newer-backup",
            f"{path} is from a newer release of Crux ({manifest.release}), which has the migration "
            f"{'.'.join(unknown[0])}. Upgrade Crux, and then restore it.",
        )
    registry = schema.models_after(manifest.migrations)
    models = tables.models_by_table(registry)
    ours = {(name, column) for name in models for column in tables.fields_by_column(models[name])}
    theirs = {(name, column) for name, table in manifest.tables.items() for column in table.columns}
    if differing := ours ^ theirs:
        raise Refusal(
            "other-tables",
            f"The tables in {path} are not those that its migrations make here: they differ in "
            f"{'.'.join(min(differing))}. Restore it with the Crux that took it.",
        )
    return registry


def _require_no_data(key: str) -> None:
    found = {
        "a database": replacing.holds_data(),
        "uploads": any(uploads.names()),
        "another secret key": settings.DATA_FOLDER.secret_key() not in (None, "", key),
    }
    if held := [what for what, is_there in found.items() if is_there]:
        raise Refusal(
            "holds-data",
            f"The installation at {settings.DATA_FOLDER.path} already has {listing(held)}. "
            "To replace its data with the backup, add --overwrite.",
        )


def _replace_everything(backup: ZipFile, manifest: BackupManifest, registry: Apps) -> None:
    """The key is on the disk beforehand, so that only a rename is left once the database is in."""
    folder = settings.DATA_FOLDER
    with whole_files.writing(folder.key_file) as key_file:
        key_file.write(backup.read(archive.KEY) + b"\n")
        key_file.flush()
        with _with_uploads(backup), replacing.emptied():
            _load(backup, manifest, registry)
            rebuilding.migrate_the_rest()
            if manifest.demo:
                folder.mark_as_demo()


@contextmanager
def _with_uploads(backup: ZipFile) -> Iterator[None]:
    """A name always means the same content, so the old database loses nothing by this."""
    names = archive.upload_names(backup)
    new = names - set(uploads.names())
    added = []
    try:
        for name in sorted(names):
            with backup.open(archive.UPLOADS + name) as content:
                uploads.save(name, File(content))
            added += [name] if name in new else []
        yield
    except BaseException as error:
        for name in added:
            uploads.delete(name)
        if isinstance(error, SuspiciousFileOperation):
            raise Refusal("damaged", f"The backup is damaged. {error}. {UNCHANGED}") from error
        raise


def _load(backup: ZipFile, manifest: BackupManifest, registry: Apps) -> None:
    with _naming("the backup"), rebuilding.as_it_was(manifest.migrations, registry):
        for name, model in tables.models_by_table(registry).items():
            with _naming(f"the table {name}"), backup.open(archive.rows_of(name)) as lines:
                tables.load(model, manifest.tables[name], lines)


def _naming(what: str) -> AbstractContextManager[None]:
    return rebuilding.naming(what, UNCHANGED)
