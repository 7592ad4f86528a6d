"""Tells a file's type, and hands it to its cleaner."""

import codecs
import re
from collections.abc import Callable
from pathlib import PurePosixPath

from arena.base import text
from arena.evidence.cleaning import images, office, packages, pdf
from arena.evidence.cleaning.job import MOST_TEXT, Cleaned, CleaningJob, Uncleanable

MOST_DEPTH = 4
OLD_OFFICE = b"\xd0\xcf\x11\xe0"
SVG = re.compile(rb"\s*(<[?!].*)?<svg[\s>]", re.S)
# They are text, but keep their author where no reader sees it.
WITH_PROPERTIES = (b"{\\rtf", b"%!PS")


def clean(content: bytes, blind: bool) -> Cleaned:
    job, problem = CleaningJob(blind, _part), ""
    try:
        copy = _cleaned(job, content)
    except Uncleanable as error:
        copy, problem, job.was_active = content, f"It cannot be cleaned, since {error}.", False
    if job.left and not problem:
        problem = f"Not all of it can be cleaned: it holds {text.listing(sorted({*job.left})[:5])}."
    changed = copy != content and (blind or job.was_active)
    written = text.plain("\n".join(job.text))[:MOST_TEXT] if blind else ""
    return Cleaned(copy if changed else None, job.suffix, job.was_active, written, problem)


def _part(job: CleaningJob, name: str, content: bytes) -> bytes:
    job.depth += 1
    try:
        return _cleaned(job, content) if job.blind else content
    except Uncleanable:
        job.left.append(f"“{text.shorten(text.one_line(PurePosixPath(name).name))}”")
        return content
    finally:
        job.depth -= 1


def _cleaned(job: CleaningJob, content: bytes) -> bytes:
    try:
        if job.depth > MOST_DEPTH:
            raise Uncleanable("it is nested too deeply")
        return _cleaner(content)(job, content)
    except MemoryError:
        raise
    except Exception as error:  # Each library has its own errors for a damaged file.
        # Its names can still be looked for, in either of the usual encodings.
        job.text.append(content[:MOST_TEXT].replace(b"\0", b"").decode(errors="replace"))
        raise (error if isinstance(error, Uncleanable) else Uncleanable("it is damaged")) from None


def _cleaner(content: bytes) -> Callable[[CleaningJob, bytes], bytes]:
    if content.startswith(b"PK\x03\x04"):
        return _package
    if content.startswith(OLD_OFFICE):
        newer = "Save it as .docx, .xlsx or .pptx, with no password"
        raise Uncleanable(f"it is in an old Office format, or has a password. {newer}")
    for start, cleaner in images.CLEANERS.items():
        if re.match(start, content, re.S):
            return cleaner
    if re.search(rb"(?:^|[\r\n]|\xef\xbb\xbf)%PDF-", content[:1024]):
        return pdf.clean
    start = content[:2000].removeprefix(codecs.BOM_UTF8)
    return images.svg if SVG.match(start) and b"<html" not in start.lower() else _plain


def _package(job: CleaningJob, content: bytes) -> bytes:
    names = packages.names_in(content)
    if office.CONTENT_TYPES in names:
        return office.open_xml(job, content)
    if {"mimetype", "content.xml"} <= names:
        return office.open_document(job, content)
    return packages.archive(job, content) if job.blind else content


def _plain(job: CleaningJob, content: bytes) -> bytes:
    written = text.decode(content)
    if text.CONTROLS.search(written.replace("\x1b", "")) or content.startswith(WITH_PROPERTIES):
        raise Uncleanable("Crux does not know where this type of file keeps names")
    job.text.append(written[:MOST_TEXT])
    return content
