"""A paper as it is read, whatever file it came from."""

from bisect import bisect_right
from dataclasses import asdict, dataclass
from enum import StrEnum
from functools import cached_property
from itertools import accumulate, groupby
from typing import Any
from unicodedata import normalize

from arena.base.digests import digest
from arena.base.text import shorten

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
    EXTRACT = "extract"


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
    # For a row: how many columns and rows each cell covers, and whether it heads its table.
    spans: tuple[tuple[int, int], ...] = ()
    is_head: bool = False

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

    @property
    def locator(self) -> str:
        """Such as "Results > Sleep, paragraph 2". A page or a table needs no section."""
        is_in_section = self.place.startswith("paragraph")
        return f"{shorten(self.section, 100)}, {self.place}" if is_in_section else self.place[:100]


@dataclass(frozen=True)
class Paper:
    paragraphs: tuple[Paragraph, ...]
    coverage: Coverage = Coverage.FULL

    def as_json(self) -> dict[str, Any]:
        return {"coverage": self.coverage, "paragraphs": list(map(asdict, self.paragraphs))}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Paper":
        paragraphs = (
            Paragraph(
                one["text"],
                tuple(one["headings"]),
                ParagraphKind(one["kind"]),
                one["label"],
                one["page"],
                tuple((start, end) for start, end in one["marks"]),
                tuple((columns, rows) for columns, rows in one["spans"]),
                one["is_head"],
            )
            for one in stored["paragraphs"]
        )
        return cls(tuple(paragraphs), Coverage(stored["coverage"]))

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

    @cached_property
    def _numbers(self) -> list[int]:
        """Of each paragraph of prose, within its section."""
        sections = (list(run) for _, run in groupby(self.paragraphs, lambda one: one.headings))
        counted = (accumulate(one.kind == ParagraphKind.PROSE for one in run) for run in sections)
        return [int(number) for numbers in counted for number in numbers]

    def _place(self, index: int) -> str:
        own = self.paragraphs[index]
        if own.page:
            return f"p. {own.page}"
        if own.kind != ParagraphKind.PROSE:
            return own.label or own.kind.value
        return f"paragraph {self._numbers[index]}"
