"""Reads abstracts, which each service marks up in its own way."""

import html
import re
from collections.abc import Iterable
from dataclasses import replace
from xml.etree.ElementTree import Element

from arena.base.text import one_line, shorten
from arena.evidence.papers.paper import RAISE
from arena.evidence.works import Publication, tidy

MOST_PARAGRAPHS = 30
MOST_CHARACTERS = 10_000
MOST_MARKUP = 100_000
MOST_TRIALS = 20
POWER = re.compile(r"<(?:jats:)?sup>([\d+−-]{1,9})</(?:jats:)?sup>")
HEADING = re.compile(r"<(?:h\d|(?:jats:)?title)>([^<>]{0,80})</(?:h\d|(?:jats:)?title)>")
# Only tags that are known, or "a <b and c> d" would lose its middle.
TAG = re.compile(
    r"</?(?:(?:jats|mml):[\w-]+(?:\s[^<>]{0,300})?"
    r"|(?:[abiu]|em|strong|su[bp]|sc|italic|bold|span|h\d|title)(?:\s+[\w:-]+=[^<>]{0,300})?)/?>"
)
TRIAL = re.compile(r"\b(?:NCT ?\d{8}|ISRCTN ?\d{8}|ACTRN\d{14}|DRKS\d{8}|ChiCTR\d{10})\b", re.I)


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


def from_markup(written: object) -> tuple[str, ...]:
    """Europe PMC's has HTML and Crossref's JATS, and either may have a bare < or >."""
    marked = written[:MOST_MARKUP] if isinstance(written, str) else ""
    marked = POWER.sub(lambda power: power[1].replace("-", "−").translate(RAISE), marked)
    marked = HEADING.sub(_heading, one_line(marked))
    pieces = re.split(r"\n|</?(?:jats:)?(?:p|sec|br)\b[^<>]{0,200}>", marked)
    paragraphs: list[str] = []
    for piece in filter(None, (one_line(html.unescape(TAG.sub("", one))) for one in pieces)):
        is_label = paragraphs and paragraphs[-1].endswith(":")
        paragraphs.append(f"{paragraphs.pop()} {piece}" if is_label else piece)
    return tuple(shorten(one, MOST_CHARACTERS) for one in paragraphs[:MOST_PARAGRAPHS])


def _heading(found: re.Match[str]) -> str:
    label = found[1].strip(" :.")
    return "\n" if label.casefold() in ("", "abstract", "summary") else f"\n{label}: "


def trials_in(texts: Iterable[str]) -> tuple[str, ...]:
    numbers = (number.upper().replace(" ", "") for one in texts for number in TRIAL.findall(one))
    return tuple(dict.fromkeys(numbers))[:MOST_TRIALS]
