"""Reads the abstract in a PubMed record."""

from dataclasses import replace
from xml.etree.ElementTree import Element

from arena.base.text import one_line, shorten
from arena.evidence.papers.paper import RAISE
from arena.evidence.works import Publication, tidy

MOST_PARAGRAPHS = 30
MOST_CHARACTERS = 10_000


def with_abstract(work: Publication, record: Element) -> Publication:
    # An article's is a level deeper than a book chapter's.
    own = [*record.iterfind("*/Article/Abstract"), *record.iterfind("BookDocument/Abstract")]
    parts = [part for abstract in own for part in abstract.iterfind("AbstractText")]
    return replace(
        work,
        abstract=tuple(filter(None, map(_paragraph, parts[:MOST_PARAGRAPHS]))),
        abstract_rights=tidy(own[0].findtext("CopyrightInformation", "")) if own else "",
    )


def _paragraph(part: Element) -> str:
    for power in part.iter("sup"):  # Or 10⁵ would be shown as 105.
        power.text = (power.text or "").replace("-", "−").translate(RAISE)
    text, label = one_line("".join(part.itertext())), one_line(part.get("Label", ""))
    labelled = text and label and label != "UNLABELLED"
    return shorten(f"{label}: {text}" if labelled else text, MOST_CHARACTERS)
