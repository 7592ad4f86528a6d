"""Reads a file as a paper. Its type goes by its content."""

import re

from arena.base import isolated
from arena.base.refusals import Refusal, refuse_over
from arena.base.text import decode
from arena.evidence.papers import jats, lines, pdf
from arena.evidence.papers.paper import Coverage, Paper

MOST_BYTES = 50_000_000
MOST_TEXT_BYTES = 10_000_000
MOST_CHARACTERS = 2_000_000
MOST_PAGES = 500
LONGEST_SECONDS = 10

PDF = re.compile(rb"%PDF-\d\.\d")
MARKUP = re.compile(r"\s*<[?!A-Za-z]")
OTHER_FORMATS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf", b"\x1f\x8b", b"\xff\xd8\xff")


def read(content: bytes) -> Paper:
    refuse_over(content, MOST_BYTES)
    paper = _from_pdf(content) if PDF.search(content[:1024]) else _from_text(content)
    if not paper.text:
        raise Refusal("no-text", "This file has no text.")
    if len(paper.text) > MOST_CHARACTERS:
        raise Refusal("too-big", f"This paper has more than {MOST_CHARACTERS:,} characters.")
    return paper


def _from_pdf(content: bytes) -> Paper:
    pages = isolated.run(pdf.pages, content, MOST_PAGES, MOST_CHARACTERS, seconds=LONGEST_SECONDS)
    # A scan often has a stamp or a page number as text. A few such pages are only figures.
    scanned = sum(page is None for page in pages)
    if scanned == len(pages):
        message = "This PDF has no text, so it is probably a scan. Run it through OCR first."
        raise Refusal("scanned", message)
    coverage = Coverage.PART if scanned > len(pages) / 4 else Coverage.FULL
    return Paper(lines.paragraphs([page or "" for page in pages], numbered=True), coverage)


def _from_text(content: bytes) -> Paper:
    if content.startswith(OTHER_FORMATS):
        raise Refusal("not-a-paper", "This file is not JATS, PDF or plain text. Save it as one.")
    refuse_over(content, MOST_TEXT_BYTES)
    text = decode(content)
    if "\0" in text:
        raise Refusal("not-a-paper", "This file has NUL bytes, so it is not JATS or plain text.")
    if MARKUP.match(text):
        return jats.read(text)
    pages = text.split("\f")
    if len(text) > MOST_CHARACTERS or len(pages) > MOST_PAGES:
        limits = f"{MOST_CHARACTERS:,} characters or {MOST_PAGES:,} pages"
        raise Refusal("too-big", f"This paper has more than {limits}.")
    return Paper(lines.paragraphs(pages, numbered=len(pages) > 1))
