"""Finds what a quotation may drop without saying so: reference marks, and a table in its way."""

import re
from collections.abc import Iterator
from itertools import groupby

from arena.evidence.papers.paper import RAISED_DIGITS, Paper, Paragraph, ParagraphKind, Range

NUMBERS = r"[1-9]\d{0,2}(?:\s?[,;–-]\s?\d{1,3}){0,20}"
RAISED = f"[{RAISED_DIGITS}]{{1,3}}(?:\\s?[,–⁻-]\\s?[{RAISED_DIGITS}]{{1,3}}){{0,20}}"
AUTHOR_YEAR = r"[A-Z][^\d()=<>]{1,60} (?:19|20)\d\d[a-z]?"
SHOWN = r"(?:Table|Fig(?:ure)?)s?\.? ?S?\d{1,2}[A-Za-z]?(?:(?:, | and |–)\d{1,2}[A-Za-z]?){0,5}"
# After a number, square brackets hold an interval. After a number, a unit or a symbol, a
# superscript is a power.
BY_SHAPE = re.compile(
    rf"(?<![\d%])(?<![\d%]\s)\[{NUMBERS}\]"
    rf"|(?:(?<=[^\W\d_]{{4}})|(?<=[,;:%”\"])|(?<=\.)|(?<=[^\W\d_]\))){RAISED}(?![⁺⁻{RAISED_DIGITS}])"
    rf"|\((?:see )?{SHOWN}(?:(?:[,;] | and ){SHOWN}){{0,3}}\)"
    r"|[†‡]"
)
# Only a file that has no links needs these, which are less sure.
UNLINKED = re.compile(
    rf"(?:(?<=[a-z]{{4}}[.,;])|(?<=[)%][.])){NUMBERS}(?=\s[A-Za-z]|$)"
    rf"|(?<=[a-z]{{4}} )\({NUMBERS}\)(?=[.,;])"
    rf"|\({AUTHOR_YEAR}(?:; {AUTHOR_YEAR}){{0,9}}\)"
)
BETWEEN = re.compile(r"[\s,;–⁻−\[\]()-]{0,4}")
BRACKETS = {"[": "]", "(": ")"}


def droppable(paper: Paper) -> Iterator[Range]:
    """Ranges of the paper's text. They may overlap."""
    linked = any(paragraph.marks for paragraph in paper.paragraphs)
    placed = list(zip(paper.starts, paper.paragraphs, strict=True))
    for offset, paragraph in placed:
        for start, end in _marks(paragraph, linked):
            yield offset + start, offset + end
    floating = (ParagraphKind.CAPTION, ParagraphKind.ROW)
    for floats, group in groupby(placed, lambda pair: pair[1].kind in floating):
        if floats:
            run = list(group)
            yield run[0][0], run[-1][0] + len(run[-1][1].text)


def _marks(paragraph: Paragraph, linked: bool) -> Iterator[Range]:
    text = paragraph.text
    marks = {*paragraph.marks, *(found.span() for found in BY_SHAPE.finditer(text))}
    if not linked:
        marks.update(found.span() for found in UNLINKED.finditer(text))
    groups: list[Range] = []
    for start, end in sorted(marks):
        yield start, end
        if groups and (start <= groups[-1][1] or BETWEEN.fullmatch(text, groups[-1][1], start)):
            groups[-1] = groups[-1][0], max(end, groups[-1][1])
        else:
            groups.append((start, end))
    for start, end in groups:
        yield start, end
        before, after = text[max(start - 2, 0) : start].rstrip(), text[end : end + 2].lstrip()
        if after and BRACKETS.get(before[-1:]) == after[0]:
            yield text.rindex(before[-1], 0, start), text.index(after[0], end) + 1
