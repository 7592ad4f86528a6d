"""A paper laid out to be read, with one passage marked."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from arena.evidence.papers.paper import Coverage, Paper, Paragraph, ParagraphKind, Range

DEEPEST_HEADING = 3
NOTE_SIGNS = 3


@dataclass(frozen=True)
class TableCell:
    text: str
    # The sign of a footnote, which follows its text.
    note: str
    columns: int
    rows: int


@dataclass(frozen=True)
class PaperLine:
    """A heading, a paragraph, a caption or a row of a table."""

    number: int
    paragraph: Paragraph
    locator: str
    # Its text: up to the passage, in it, and after it.
    before: str
    marked: str
    after: str
    begins_passage: bool
    # The name of a part that begins here, and has no heading in the paper itself.
    part: str

    @property
    def depth(self) -> int:
        return min(max(len(self.paragraph.headings), 1), DEEPEST_HEADING)

    @property
    def cells(self) -> list[TableCell]:
        texts, spans = self.paragraph.text.split("\t"), self.paragraph.spans
        fitting = spans if len(spans) == len(texts) else [(1, 1)] * len(texts)
        marks, cells, end = {last: first for first, last in self.paragraph.marks}, [], -1
        for text, span in zip(texts, fitting, strict=True):
            end += len(text) + 1
            # A cell that is nothing but a reference is not raised.
            cut = len(text) - (end - marks.get(end, end))
            is_note = cut > 0 and len(text[cut:]) <= NOTE_SIGNS and not text[cut:].isdigit()
            cells.append(TableCell(*((text[:cut], text[cut:]) if is_note else (text, "")), *span))
        return cells


@dataclass(frozen=True)
class PaperBlock:
    """One line, or all the rows of a table."""

    kind: str
    lines: list[PaperLine]


@dataclass(frozen=True)
class PaperLayout:
    blocks: list[PaperBlock] = field(default_factory=list)

    @property
    def sections(self) -> list[tuple[int, str]]:
        """Each by the number of its first line."""
        lines = [block.lines[0] for block in self.blocks]
        return [
            (line.number, line.part or line.paragraph.text)
            for line in lines
            if line.part or (line.paragraph.kind == ParagraphKind.HEADING and line.depth == 1)
        ]


def laid_out(paper: Paper, passage: Range = (0, 0)) -> PaperLayout:
    """The page has its title already, unless that is the passage."""
    shown = (
        line
        for line in _lines(paper, passage)
        if line.marked or line.paragraph.headings != ("Title",)
    )
    blocks = []
    for kind, run in groupby(shown, lambda line: line.paragraph.kind):
        alike = list(run)
        groups = [alike] if kind == ParagraphKind.ROW else [[line] for line in alike]
        blocks += [PaperBlock(kind, lines) for lines in groups]
    return PaperLayout(blocks)


def _lines(paper: Paper, passage: Range) -> Iterator[PaperLine]:
    for number, (start, paragraph) in enumerate(zip(paper.starts, paper.paragraphs, strict=True)):
        text = paragraph.text
        low, high = (min(max(edge - start, 0), len(text)) for edge in passage)
        begins = low < high and passage[0] >= start
        locator = paper.excerpt(start, start).locator
        outer, is_heading = paragraph.headings[:1], paragraph.kind == ParagraphKind.HEADING
        is_new = outer != paper.paragraphs[number - 1].headings[:1] and number > 0
        is_named = is_heading and len(paragraph.headings) == 1
        part = (
            "".join(outer)
            if is_new and not is_named and paper.coverage != Coverage.ABSTRACT
            else ""
        )
        pieces = text[:low], text[low:high], text[high:]
        yield PaperLine(number, paragraph, locator, *pieces, begins, part)
