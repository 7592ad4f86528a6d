"""Brings a reference file into the library, in the background and in parts."""

import gc
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from arena.base import clock, tables, text
from arena.base.refusals import Invalid, Refusal
from arena.evidence import files, library, references
from arena.evidence.models import Import
from arena.evidence.references.records import Broken, Record, work_of
from arena.people.access import in_good_standing
from arena.people.models import User

PART = 250
MOST_WAITING = 5

logger = logging.getLogger(__name__)


def start(*, actor: User, file: UploadedFile) -> Import:
    waiting = Import.objects.filter(by=in_good_standing(actor), finished_at=None).exclude(digest="")
    if waiting.count() >= MOST_WAITING:
        raise Refusal("too-many", f"You have {MOST_WAITING} files waiting. Let those finish first.")
    digest, name = files.checked_digest(file), text.one_line(file.name or "")[-200:] or "references"
    if sent := waiting.filter(digest=digest).first():
        return sent
    file.seek(0)
    content = file.read()
    if not tables.is_workbook(content) and "\x00" in text.decode(content):
        raise Invalid("file", references.NOT_TEXT)
    started = Import(by=actor, name=name, digest=digest)
    default_storage.save(_path(started), file)
    started.save()
    return started


def run_imports() -> None:
    for waiting in Import.objects.filter(finished_at=None).exclude(digest="").order_by("pk"):
        try:
            with default_storage.open(_path(waiting)) as file:
                carry_out(waiting, references.read(file.read()))
        except Refusal as refusal:
            _give_up(waiting, refusal.message)
        except FileNotFoundError:
            _give_up(waiting, "The file is missing from the server. Send it again.")
        except Exception:
            logger.exception("The import %s failed, and will be tried again.", waiting.pk)
            continue
        default_storage.delete(_path(waiting))


@contextmanager
def _uncollected() -> Iterator[None]:
    """The garbage collector would walk a large file's records again after every few parts."""
    gc.freeze()
    try:
        yield
    finally:
        gc.unfreeze()


@_uncollected()
def carry_out(
    job: Import, records: list[Record], progress: Callable[[Import], None] = lambda _: None
) -> None:
    """Each part commits with its count, so another worker takes up where this one stops."""
    while job.finished_at is None:
        with transaction.atomic():
            library.lock()
            job.refresh_from_db()
            part = records[job.done : job.done + PART]
            entered = library.enter(list(filter(None, map(work_of, part))), job.by)
            job.total, job.done = len(records), job.done + len(part)
            job.added, job.known = job.added + entered.added, job.known + entered.known
            job.faults += [*(str(r) for r in part if isinstance(r, Broken)), *entered.doubts]
            job.finished_at = clock.now() if job.done == job.total else None
            job.save()
        progress(job)


def _give_up(job: Import, why: str) -> None:
    waiting = Import.objects.filter(pk=job.pk, finished_at=None)
    waiting.update(faults=[*job.faults, why], finished_at=clock.now())


def _path(job: Import) -> str:
    return f"imports/{job.key}"
