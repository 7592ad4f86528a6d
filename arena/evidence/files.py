"""Uploaded files, stored under their digest. Who may fetch one is decided above this package."""

import hashlib
from functools import partial
from typing import Any

from django.core.files import File
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from arena.base.refusals import Invalid, Refusal
from arena.base.storage import uploads
from arena.evidence.models import Cleaning

MOST_BYTES = 50_000_000


def checked_digest(file: UploadedFile) -> str:
    """The SHA-256 of a file that is within the limits."""
    if not file.size:
        raise Invalid("file", "This file is empty.")
    if file.size > MOST_BYTES:
        size, limit = -(-file.size // 1_000_000), MOST_BYTES // 1_000_000
        raise Invalid("file", f"This file is {size} MB, and the limit is {limit} MB.")
    return _digest(file)


def store(file: UploadedFile) -> str:
    digest = checked_digest(file)
    if not is_intact(digest):
        uploads.save(_path(digest), file)
    return digest


def fetch(digest: str) -> "File[Any]":
    """An upload, or a cleaned copy of one."""
    try:
        is_upload = digest and uploads.exists(_path(digest))
        return uploads.open(_path(digest) if is_upload else copy_path(digest))
    except FileNotFoundError:
        raise Refusal(
            "file-lost", "This file is missing from the server. Tell its operator."
        ) from None


def destroy_on_commit(digest: str) -> None:
    """With its cleaned copies. One that another upload shares is made again when it is wanted."""
    cleanings = Cleaning.objects.filter(original=digest)
    copies = cleanings.exclude(copy="").values_list("copy", flat=True)
    for path in (_path(digest), *map(copy_path, copies)):
        transaction.on_commit(partial(uploads.delete, path))
    cleanings.delete()


def is_intact(digest: str) -> bool:
    if not uploads.exists(_path(digest)):
        return False
    with fetch(digest) as file:
        return _digest(file) == digest


def _digest(file: "File[Any]") -> str:
    hashed = hashlib.sha256()
    for chunk in file.chunks():
        hashed.update(chunk)
    return hashed.hexdigest()


def copy_path(digest: str) -> str:
    return f"copies/{digest}.copy"


def _path(digest: str) -> str:
    return f"{digest[:2]}/{digest}"
