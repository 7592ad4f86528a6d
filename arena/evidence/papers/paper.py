"""A paper as it is read, whatever file it came from."""

from bisect import bisect_right
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from itertools import accumulate, takewhile
from unicodedata import normalize

from arena.base.digests import digest

Range = tuple[int, int]

RAISED_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
RAISE = str.maketrans("0123456789+−", RAISED_DIGITS + "⁺⁻")


class ParagraphKind(StrEnum):
    HEADING = "heading"
    PROSE = "prose"
    # Of a table or figure, with its notes.
    CAPTION = "caption"
    # Of a table, with a tab between its cells.
    ROW = "row"


class Coverage(StrEnum):
    """How much of the paper is at hand. Only all of it can refute a quotation."""

    FULL = "full"
    ABSTRACT = "abstract"
    PART = "part"


@dataclass(frozen=True)
class Paragraph:
    text: str
    # The headings above it, outermost first.
    headings: tuple[str, ...] = ()
    kind: ParagraphKind = ParagraphKind.PROSE
    # Of the table or figure that it belongs to, such as "Table 2".
    label: str = ""
    page: int | None = None
    # Where the file itself says that there are reference marks.
    marks: tuple[Range, ...] = ()

    @property
    def section(self) -> str:
        return " > ".join(self.headings) or self.label or "Text"


@dataclass(frozen=True)
class Excerpt:
    """Some of a paper's text, from `start` up to `end` in `Paper.text`."""

    text: str
    start: int
    end: int
    section: str
    # As a citation would give it: "Table 2", "p. 4" or "paragraph 3", counted within the section.
    place: str


@dataclass(frozen=True)
class Paper:
    paragraphs: tuple[Paragraph, ...]
    coverage: Coverage = Coverage.FULL

    @cached_property
    def text(self) -> str:
        return "\n".join(paragraph.text for paragraph in self.paragraphs)

    @cached_property
    def digest(self) -> str:
        return digest(normalize("NFC", self.text))

    @cached_property
    def starts(self) -> list[int]:
        """Where each paragraph begins in the text."""
        lengths = (len(paragraph.text) + 1 for paragraph in self.paragraphs)
        return list(accumulate(lengths, initial=0))[:-1]

    def excerpt(self, start: int, end: int) -> Excerpt:
        index = bisect_right(self.starts, start) - 1
        section = self.paragraphs[index].section
        return Excerpt(self.text[start:end], start, end, section, self._place(index))

    def _place(self, index: int) -> str:
        own = self.paragraphs[index]
        if own.page:
            return f"p. {own.page}"
        if own.kind != ParagraphKind.PROSE:
            return own.label or own.kind.value
        section = takewhile(lambda one: one.headings == own.headings, self.paragraphs[index::-1])
        return f"paragraph {sum(one.kind == ParagraphKind.PROSE for one in section)}"
