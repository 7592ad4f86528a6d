"""Attaching one's own copy of a paper to an arena."""

from dataclasses import replace

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from arena.base.digests import random_key
from arena.base.refusals import Invalid, Refusal, or_not_found
from arena.base.text import plain
from arena.base.words import words_in
from arena.engine import Arena, let_in, lock, models
from arena.evidence import copies, files
from arena.evidence.papers import reading
from arena.evidence.papers.paper import Coverage, Paper
from arena.evidence.works import LITTLE_WORDS, Publication
from arena.literature import access as policy
from arena.literature.actions.rechecking import check_again
from arena.literature.models import AttachedPaper
from arena.literature.queries.sources import ReadableSource
from arena.people.models import User

MOST_PAPERS = 100
# A paper's title is within so many characters of its start, even behind a cover sheet.
OPENING = 10_000
# In characters. Less is a publisher's preview, or a page or two of the paper.
SHORTEST_PAPER = 8_000


def attach(*, actor: User, arena: Arena, ref: str, file: UploadedFile) -> AttachedPaper:
    """The file is read before anything is locked."""
    access = let_in(actor, arena)
    access.require(policy.why_not_attach(access))
    own = AttachedPaper.objects.filter(upload__arena=arena, upload__uploader=actor)
    if same := own.filter(ref=ref, upload__digest=files.checked_digest(file)).first():
        return same
    if own.count() >= MOST_PAPERS:
        raise Refusal("too-many", f"You can attach {MOST_PAPERS} papers to one debate or review.")
    paper, entry = _read(file), ReadableSource(actor, ref).entry
    if entry and entry.found_by and not _is_of(paper, entry.work):
        message = (
            f"This PDF does not begin with the title “{entry.work.title}”. Is it another paper?"
        )
        raise Invalid("file", message)
    key, digest = random_key(), files.store(file)
    copies.cleaning_of(digest, blind=False)
    with transaction.atomic():
        made = AttachedPaper.objects.create(
            key=key,
            upload=arena.uploads.create(
                uploader=actor, digest=digest, name=f"{key}.pdf", size=file.size or 0
            ),
            ref=ref,
            paper=paper.as_json(),
            digest=paper.digest,
            is_shared=not policy.is_blind(access),
            from_participant=policy.is_participant(access),
        )
    check_again(arena)
    return made


def remove(*, actor: User, arena: Arena, key: str) -> str:
    """Returns the ref of its source."""
    ref = _remove(actor, arena, key)
    check_again(arena)
    return ref


@transaction.atomic
def _remove(actor: User, arena: Arena, key: str) -> str:
    access = let_in(actor, lock(arena.pk))
    paper = or_not_found(policy.readable_papers(access).filter(key=plain(key)).first())
    access.require(policy.why_not_remove(access, paper))
    upload = paper.upload
    paper.delete()
    theirs = arena.contributions.filter(author=upload.uploader_id).values_list("values", flat=True)
    if not any(upload.digest in str(values) for values in theirs):
        upload.delete()
        if not models.Upload.objects.filter(digest=upload.digest).exists():
            files.destroy_on_commit(upload.digest)
    return paper.ref


def _read(file: UploadedFile) -> Paper:
    content = b"".join(file.chunks())
    if not reading.PDF.search(content[:1024]):
        raise Invalid("file", "This file is not a PDF.")
    try:
        paper = reading.read(content)
    except Refusal as refusal:
        raise Refusal(refusal.code, refusal.message, {"file": refusal.message}) from None
    return paper if len(paper.text) >= SHORTEST_PAPER else replace(paper, coverage=Coverage.EXTRACT)


def _is_of(paper: Paper, work: Publication) -> bool:
    """By its DOI, or by three quarters of its title. PubMed brackets a title that it translated."""
    opening, doi = paper.text[:OPENING], work.value_of("doi")
    if work.title.startswith("[") or (doi and doi in "".join(opening.casefold().split())):
        return True
    title = set(words_in(work.title)) - LITTLE_WORDS
    return 4 * len(title & set(words_in(opening))) >= 3 * len(title)
