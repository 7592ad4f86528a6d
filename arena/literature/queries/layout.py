"""A paper laid out to be read, with one passage marked."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from arena.evidence.papers.paper import Paper, Paragraph, ParagraphKind, Range

DEEPEST_HEADING = 3


@dataclass(frozen=True)
class TableCell:
    text: str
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

    @property
    def depth(self) -> int:
        return min(max(len(self.paragraph.headings), 1), DEEPEST_HEADING)

    @property
    def cells(self) -> list[TableCell]:
        texts, spans = self.paragraph.text.split("\t"), self.paragraph.spans
        fitting = spans if len(spans) == len(texts) else [(1, 1)] * len(texts)
        return [TableCell(text, *span) for text, span in zip(texts, fitting, strict=True)]


@dataclass(frozen=True)
class PaperBlock:
    """One line, or all the rows of a table."""

    kind: str
    lines: list[PaperLine]


@dataclass(frozen=True)
class PaperLayout:
    blocks: list[PaperBlock] = field(default_factory=list)

    @property
    def sections(self) -> list[PaperLine]:
        headings = (one.lines[0] for one in self.blocks if one.kind == ParagraphKind.HEADING)
        return [line for line in headings if line.depth == 1]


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
        yield PaperLine(number, paragraph, locator, text[:low], text[low:high], text[high:], begins)
