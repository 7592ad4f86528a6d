"""The images that stand in prose. Readers are only ever given what Crux itself has encoded."""

import re

from django.core.files.uploadedfile import SimpleUploadedFile, UploadedFile

from arena.base import isolated
from arena.base.refusals import Refusal
from arena.evidence import cleaning
from arena.evidence.copies import LONGEST_SECONDS

MOST_BYTES = 10_000_000
MOST_PIXELS = 40_000_000
LONGEST_SIDE = 2400
IMAGE_START = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8|RIFF....WEBP|II[*+]\0|MM\0[*+]|BM", re.DOTALL)
WANTED = (
    f"a PNG, JPEG, GIF, WebP, TIFF or BMP image of up to {MOST_BYTES // 10**6} MB "
    f"and {MOST_PIXELS // 10**6} million pixels"
)


def looks_like_one(file: UploadedFile) -> bool:
    file.seek(0)
    return IMAGE_START.match(file.read(12)) is not None


def re_encoded(file: UploadedFile) -> UploadedFile:
    """This takes a while, so never call it with an arena locked."""
    if (file.size or 0) > MOST_BYTES:
        size, limit = -(-(file.size or 0) // 10**6), MOST_BYTES // 10**6
        raise Refusal("bad-figure", f"This image is {size} MB, and a figure’s limit is {limit} MB.")
    limits = MOST_PIXELS, LONGEST_SIDE
    drawn = isolated.run(cleaning.redraw, b"".join(file.chunks()), *limits, seconds=LONGEST_SECONDS)
    return SimpleUploadedFile(f"figure.{format_of(drawn)}", drawn)


def format_of(start: bytes) -> str:
    """Of one that was re-encoded."""
    return "png" if start.startswith(b"\x89PNG") else "jpeg"
