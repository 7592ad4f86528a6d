"""What people wrote in Markdown, as a report's blocks. A source becomes its reference's number."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from urllib.parse import urljoin

from markdown_it.tree import SyntaxTreeNode

from arena.base import markup
from arena.base.markdown_plain import plain_words
from arena.base.refusals import Refusal
from arena.evidence.identifiers import mentions
from arena.reports.document import DataTable, Line, TextParagraph, TextRun, line, paragraph
from arena.reports.queries.references import ReferenceList

STYLES = ("strong", "em", "s", "sup", "sub")
BRACKETS = ("()", "[]")
# A PDF cannot hold a much longer one.
LONGEST_LINK = 4000


def quoted(text: str, references: ReferenceList) -> list[TextParagraph | DataTable]:
    """They are set apart, so that none can pass for the report's own words."""
    try:
        nodes = SyntaxTreeNode(markup.parse(text)).children
    except Refusal:
        return [paragraph(text, style="quote")]
    return list(_blocks(nodes, references, 0))


def in_a_line(text: str, references: ReferenceList) -> Line:
    blocks = quoted(text, references)
    lines = [
        cell
        for block in blocks
        for cell in ([block.runs] if isinstance(block, TextParagraph) else _cells(block))
    ]
    joined = line(*(part for n, runs in enumerate(lines) for part in (" " * bool(n), runs)))
    return tuple(replace(run, text=run.text.replace("\n", " ")) for run in joined)


def _cells(table: DataTable) -> list[Line]:
    return [cell for row in (table.header, *table.rows) for cell in row]


def _blocks(
    nodes: Sequence[SyntaxTreeNode], references: ReferenceList, depth: int
) -> Iterator[TextParagraph | DataTable]:
    for node in nodes:
        match node.type:
            case "paragraph" | "heading":
                styles = ("strong",) * (node.type == "heading")
                yield TextParagraph(line(_runs(node, references, styles)), "quote", depth=depth)
            case "list_item":
                first, *rest = [*_blocks(node.children, references, depth + 1)] or [paragraph()]
                marker = f"{node.info}{node.markup}" if node.info else node.markup.replace("*", "•")
                is_text = isinstance(first, TextParagraph) and not first.marker
                runs = first.runs if is_text and isinstance(first, TextParagraph) else ()
                yield TextParagraph(runs, "quote", marker.replace("-", "–"), depth)
                yield from rest if is_text else [first, *rest]
            case "table":
                rows = (row for part in node.children for row in part.children)
                header, *body = (
                    tuple(line(_runs(cell, references, ())) for cell in row.children)
                    for row in rows
                )
                yield DataTable((), header, tuple(body))
            case "math_block":
                yield paragraph(_formula(node.content), style="quote")
            case "fence":
                yield paragraph(TextRun(node.content.rstrip(), ("code",)), style="quote")
            case "footnote_reference":
                yield paragraph(f"Note {node.meta['label']}:", style="quote")
                yield from _blocks(node.children, references, depth + 1)
            case _:
                yield from _blocks(node.children, references, depth)


def _runs(
    node: SyntaxTreeNode, references: ReferenceList, styles: tuple[str, ...]
) -> Iterator[TextRun]:
    match node.type:
        case "text":
            yield from _cited(node.content, references, styles)
        case "softbreak" | "hardbreak":
            yield TextRun("\n")
        case "code_inline":
            yield TextRun(node.content, (*styles, "code"))
        case "math_inline" | "math_inline_double":
            yield _formula(node.content)
        case "footnote_ref":  # In brackets alone, it would read as a reference.
            yield TextRun(f" (note {node.meta['label']})", styles)
        case _:
            within = (*styles, node.type) if node.type in STYLES else styles
            link = _address(str(node.attrs["href"]), references) if node.type == "link" else ""
            for child in node.children:
                for run in _runs(child, references, within):
                    yield replace(run, link=link) if link and not run.cites else run


def _address(href: str, references: ReferenceList) -> str:
    if len(href) > LONGEST_LINK:
        return ""
    return urljoin(references.address, href) if href.startswith(("/", "#")) else href


def _formula(latex: str) -> TextRun:
    latex = " ".join(latex.split())
    return TextRun(plain_words(f"${latex}$"), latex=latex)


def _cited(text: str, references: ReferenceList, styles: tuple[str, ...]) -> Iterator[TextRun]:
    position = 0
    for mention in mentions(text):
        if number := references.cite(mention.identifier.ref):
            start, end = mention.start, mention.end
            if start > position and text[start - 1] + text[end : end + 1] in BRACKETS:
                start, end = start - 1, end + 1
            yield from (TextRun(text[position:start], styles), number)
            position = end
    yield TextRun(text[position:], styles)
