"""Makes sections and paragraphs of bare lines, from a PDF or a text file."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median

from arena.base.text import one_line, plain
from arena.evidence.papers.paper import Paragraph, ParagraphKind

SECTION = re.compile(
    r"(?:#+ |[\dIVX]{1,4}[.)]? (?:\| )?)?(abstract|summary|introduction|background|objectives?"
    r"|(?:(?:materials?|patients|subjects|participants) and )?methods?|methodology"
    r"|results(?: and discussion)?|findings|discussion|conclusions?|limitations"
    r"|acknowledge?ments?|references|bibliography|appendix)[:.]?",
    re.IGNORECASE,
)
SUBSECTION = re.compile(r"#+ (.{1,100})|\d\.\d\.? ([A-Z][^.\d]{3,70})")
CAPTION = re.compile(r"((?:Table|TABLE|Figure|FIGURE|Fig\.) \d+)(?:[.:]|$| [A-Z|])")
SENTENCE_END = re.compile(r"[.?!][\"”’)]?$")
HYPHENATED = re.compile(r"\b[a-z]+-[a-z]+")
# A line longer than this was not wrapped, and is a paragraph.
UNWRAPPED = 250
# How many lines at the top and the foot of a page may be its running head.
MARGIN = 2


def paragraphs(pages: Sequence[str], numbered: bool) -> tuple[Paragraph, ...]:
    texts = _without_running_heads([plain(page).strip().split("\n") for page in pages])
    width = median([len(line) for lines in texts for line in lines if line] or [0])
    compounds = set(HYPHENATED.findall(" ".join(pages)))
    found: list[Paragraph] = []
    headings: tuple[str, ...] = ()
    for number, lines in enumerate(texts, 1):
        page = number if numbered else None
        for run in _runs(lines, width):
            text = _joined(run, compounds)
            kind, label = ParagraphKind.PROSE, ""
            if not text[:1].islower() and (section := SECTION.fullmatch(text)):
                kind, headings = ParagraphKind.HEADING, (section[1].capitalize(),)
            elif inner := SUBSECTION.fullmatch(text):
                kind, headings = ParagraphKind.HEADING, (*headings[:1], inner[1] or inner[2])
            elif caption := CAPTION.match(text):
                kind, label = ParagraphKind.CAPTION, caption[1]
            found.append(Paragraph(text, headings, kind, label, page))
    return tuple(found)


def _without_running_heads(pages: list[list[str]]) -> list[list[str]]:
    """They and the page numbers would stand in the middle of a sentence that turns the page."""

    def margins(lines: list[str]) -> dict[int, str]:
        ends = {*range(len(lines))[:MARGIN], *range(len(lines))[-MARGIN:]}
        return {index: lines[index] for index in ends if lines[index]}

    def forms(line: str, page: int) -> set[str]:
        """Itself, and as it would be on page 0 if a number in it counts the pages."""
        numbers = re.finditer(r"\d{1,6}", line[:UNWRAPPED])
        return {line} | {
            f"{line[: n.start()]}\0{int(n[0]) - page}{line[n.end() :]}" for n in numbers
        }

    pages = [[one_line(line) for line in lines] for lines in pages]
    seen = Counter(
        form
        for page, lines in enumerate(pages)
        for form in {form for line in margins(lines).values() for form in forms(line, page)}
    )
    enough = max(2, len(pages) // 3)
    kept = []
    for page, lines in enumerate(pages):
        heads = {
            index
            for index, line in margins(lines).items()
            if any(seen[form] >= enough for form in forms(line, page))
        }
        kept.append([line for index, line in enumerate(lines) if index not in heads])
    return kept


def _runs(lines: list[str], width: float) -> Iterator[list[str]]:
    """The lines of each paragraph."""
    run: list[str] = []
    for line in lines:
        # A wrapped sentence can leave "results." alone on its last line.
        titled = not line[:1].islower()
        heading = titled and (SECTION.fullmatch(line) or SUBSECTION.fullmatch(line))
        if run and (not line or heading or CAPTION.match(line)):
            yield run
            run = []
        if line:
            run.append(line)
        ends = SENTENCE_END.search(line[-2:]) and not 0.8 * width < len(line) < UNWRAPPED
        if heading or ends:
            yield run
            run = []
    if run:
        yield run


def _joined(lines: list[str], compounds: set[str]) -> str:
    """A word that was broken over two lines loses its hyphen, unless it has one elsewhere."""
    parts = [lines[0]]
    for before, line in pairwise(lines):
        left, right = re.search(r"([a-z]+)[-‐]$", before[-40:]), re.match(r"[a-z]+", line)
        if left and right and f"{left[1]}-{right[0]}" not in compounds:
            parts[-1] = before[:-1]
        elif not re.search(r"\w[-‐–\u00ad]$", before[-2:]):
            parts.append(" ")
        parts.append(line)
    return "".join(parts).replace("\u00ad", "")
