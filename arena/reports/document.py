"""A paper as data. The page, the PDF and the Word file are each written from it alone."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime

from django.utils.safestring import SafeString

from arena.base import markup

NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class TextRun:
    text: str
    # Any of strong, em, s, sup, sub and code.
    styles: tuple[str, ...] = ()
    link: str = ""
    # The number of the reference that it stands for.
    cites: int = 0
    # A page draws this, where a file has only `text`.
    latex: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "text", NOT_IN_XML.sub("", self.text))

    @property
    def formula(self) -> SafeString:
        return markup.render(f"${self.latex}$", inline=True)


Line = tuple[TextRun, ...]
Words = str | TextRun | Iterable[TextRun]


def line(*parts: Words) -> Line:
    runs: list[TextRun] = []
    for part in parts:
        given = TextRun(part) if isinstance(part, str) else part
        runs += [given] if isinstance(given, TextRun) else given
    return tuple(run for run in runs if run.text)


def strong(text: str) -> TextRun:
    return TextRun(text, ("strong",))


def slanted(text: str) -> TextRun:
    return TextRun(text, ("em",))


def linked(address: str) -> TextRun:
    return TextRun(address, link=address)


def plain(runs: Line) -> str:
    return "".join(run.text for run in runs)


def day(moment: datetime) -> str:
    """In UTC, so that every reader cites the same date."""
    at = moment.astimezone(UTC)
    return f"{at.day} {at:%B %Y}"


@dataclass(frozen=True)
class SectionHeading:
    runs: Line
    level: int = 1
    kind: str = "heading"


@dataclass(frozen=True)
class TextParagraph:
    runs: Line
    # "quote" for a participant's own words, or "note" for small print.
    style: str = ""
    # For an item of a list: what stands before it, and how far it is indented.
    marker: str = ""
    depth: int = 0
    # The number of the reference that it is.
    reference: int = 0
    kind: str = "paragraph"


@dataclass(frozen=True)
class DataTable:
    caption: Line
    header: tuple[Line, ...]
    rows: tuple[tuple[Line, ...], ...]
    kind: str = "table"

    @classmethod
    def of(
        cls, caption: str, header: Sequence[str], rows: Iterable[Sequence[Words]]
    ) -> "DataTable":
        cells = tuple(tuple(map(line, row)) for row in rows)
        return cls(line(caption), tuple(map(line, header)), cells)


@dataclass(frozen=True)
class DrawnFigure:
    caption: Line
    # Crux's own drawing, the same for a phone, and its numbers in words.
    svg: str
    narrow_svg: str
    alt: str
    kind: str = "figure"


DocumentBlock = SectionHeading | TextParagraph | DataTable | DrawnFigure


def heading(text: str, level: int = 1) -> SectionHeading:
    return SectionHeading(line(text), level)


def paragraph(*parts: Words, style: str = "") -> TextParagraph:
    return TextParagraph(line(*parts), style)


def bullet(*parts: Words) -> TextParagraph:
    return TextParagraph(line(*parts), marker="•")


@dataclass(frozen=True)
class PaperDocument:
    title: str
    # What kind of paper it is, who made it, and where it lives.
    above: str
    byline: str
    address: str
    at: datetime
    blocks: tuple[DocumentBlock, ...]
    # What has happened since. It stands before all else.
    notices: tuple[Line, ...] = field(default=())

    def __post_init__(self) -> None:
        for name in ("title", "above", "byline"):
            object.__setattr__(self, name, NOT_IN_XML.sub("", getattr(self, name)))
