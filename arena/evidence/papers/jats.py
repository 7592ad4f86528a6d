"""Reads JATS, the XML in which PubMed Central and Europe PMC give a paper."""

import html
import re
from dataclasses import replace

from lxml import etree

from arena.base.refusals import Refusal
from arena.base.text import plain
from arena.evidence.papers.paper import RAISE, Coverage, Paper, Paragraph, ParagraphKind

Element = etree._Element  # noqa: SLF001 - lxml documents this name.

DECLARATION = re.compile(r"\A\s*(?:<\?xml\s[^>]*>)?")
# The titles of other papers are not this one's words, and nor is a formula's source.
UNREAD = {"ref-list", "object-id", "alt-text", "permissions", "annotation", "sec-meta", "kwd-group"}
# With the heading of one that has none.
SECTIONS = {"sec": "", "app": "Appendix", "ack": "Acknowledgements", "glossary": "Glossary"}
SECTIONS |= {"notes": "Notes", "boxed-text": ""}
FLOATS = {"table-wrap", "fig", "supplementary-material"}
BLOCKS = {"p", "title", "list-item", "def-item", "fn", "disp-quote", "disp-formula", "caption"}
BLOCKS |= {"table-wrap-foot", "attrib", "preformat"}
SPACED = {"break", "hr", "label", "term"}
REFERENCES = {"bibr", "fn", "table-fn"}
FOOTNOTE_SIGN = re.compile(r"[a-h*∗†‡§¶#¥](?:[, ]*[a-h*∗†‡§¶#¥]){0,4}\)?")
# They stand round a reference mark until its paragraph is whole. XML can hold neither.
OPEN, CLOSE, CELL = "\x01\x02\x03"


def read(text: str) -> Paper:
    article = _article(text)
    reader = _JatsReader()
    for title in article.findall("front/article-meta/title-group/article-title"):
        reader.add(title, Paragraph("", ("Title",), ParagraphKind.HEADING))
    for abstract in _all(article, "front/article-meta/abstract", "front//trans-abstract"):
        reader.section(abstract, Paragraph("", ("Abstract",)))
    before_body = len(reader.paragraphs)
    for body in article.findall("body"):
        reader.add(body, Paragraph(""))
    # A scanned paper's body has only pictures of its pages.
    has_body = any(one.kind == ParagraphKind.PROSE for one in reader.paragraphs[before_body:])
    for rest in _all(article, "floats-group", "floats-wrap"):
        reader.add(rest, Paragraph(""))
    for rest in _all(article, "back", "front//author-notes", "front//funding-statement"):
        reader.add(rest, Paragraph("", ("End matter",)))
    return Paper(tuple(reader.paragraphs), Coverage.FULL if has_body else Coverage.ABSTRACT)


def permissions(text: str) -> tuple[str, str]:
    """The article's own licence with any addresses in it, and its copyright line."""
    if (meta := _article(text).find("front/article-meta")) is None:
        return "", ""
    licences = _all(meta, "permissions/license", "license")
    linked = (value for one in licences for part in one.iter("*") for value in part.values())
    lines = _all(meta, "permissions/copyright-statement", "copyright-statement")
    return " ".join([*map(str, linked), *map(_words, licences)]), " ".join(map(_words, lines))


def _article(text: str) -> Element:
    if re.match(r"\s*<(?:!doctype )?html", text, re.IGNORECASE):
        raise Refusal("not-a-paper", "This is a web page. Give the paper as JATS, PDF or text.")
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    try:
        # It is decoded already, so what it declares of its encoding no longer holds.
        root = etree.fromstring(DECLARATION.sub("", text), parser)
    except etree.XMLSyntaxError as error:
        raise Refusal("damaged", f"This XML is damaged: {error.msg}.") from error
    for element in root.iter("*"):
        element.tag = etree.QName(element).localname
    articles = list(root.iter("article"))
    if not articles:
        raise Refusal("not-a-paper", f"This XML is not JATS: <{root.tag}> holds no <article>.")
    if len(articles) > 1:
        raise Refusal("not-a-paper", f"This file has {len(articles):,} papers. Give one at a time.")
    return articles[0]


class _JatsReader:
    """Gathers text in the file's order. A table can stand in the middle of a paragraph."""

    def __init__(self) -> None:
        self.paragraphs: list[Paragraph] = []
        self.pending: list[str] = []

    def add(self, element: Element, like: Paragraph) -> None:
        self.content(element, like)
        self.finish(like)

    def section(self, element: Element, like: Paragraph) -> None:
        title = _words(element.find("title")) or SECTIONS.get(element.tag, "")
        if title and title.casefold() not in map(str.casefold, like.headings[-1:]):
            like = replace(like, headings=(*like.headings, title))
        for child in element:
            if child.tag == "title":
                self.add(child, replace(like, kind=ParagraphKind.HEADING))
            else:
                self.element(child, like)
        self.finish(like)

    def content(self, element: Element, like: Paragraph) -> None:
        self.pending.append(element.text or "")
        for child in element:
            self.element(child, like)
            self.pending.append(child.tail or "")

    def element(self, element: Element, like: Paragraph) -> None:
        tag = element.tag
        if not isinstance(tag, str):  # An entity, such as &nbsp;, from a DTD that is never fetched.
            self.pending.append(html.unescape(element.text))
        elif tag in UNREAD or (tag == "tex-math" and "\\documentclass" in (element.text or "")):
            pass
        elif like.kind == ParagraphKind.ROW:
            self.inline(element, like)
        elif tag in SECTIONS:
            self.finish(like)
            self.section(element, like)
        elif tag in FLOATS:
            self.finish(like)
            label = _words(element.find("label")).rstrip(".:")
            self.add(element, replace(like, kind=ParagraphKind.CAPTION, label=label))
        elif tag == "tr":
            self.finish(like)
            self.add(element, _row_like(element, like))
        elif tag in BLOCKS:
            self.finish(like)
            self.add(element, like)
        else:
            self.inline(element, like)

    def inline(self, element: Element, like: Paragraph) -> None:
        tag, words = element.tag, _words(element) if element.tag == "sup" else ""
        cites = tag == "xref" and element.get("ref-type") in REFERENCES
        is_mark = cites or FOOTNOTE_SIGN.fullmatch(words)
        start = len(self.pending)
        self.content(element, like)
        inner = "".join(self.pending[start:])
        if tag == "sup" and re.fullmatch(r"[\d\s+−–,.-]+", words):
            inner = inner.translate(RAISE)
        if is_mark:
            inner = OPEN + inner.replace(OPEN, "").replace(CLOSE, "") + CLOSE
        elif tag in ("td", "th"):
            inner += CELL
        elif tag in SPACED or tag in BLOCKS:
            inner = f" {inner} "
        self.pending[start:] = [inner]

    def finish(self, like: Paragraph) -> None:
        cells = "".join(self.pending).removesuffix(CELL).split(CELL)
        self.pending = []
        marked = "\t".join(" ".join(cell.split()) for cell in cells)
        parts, marks, length = [], [], 0
        for index, part in enumerate(map(plain, re.split(f"[{OPEN}{CLOSE}]", marked))):
            if index % 2 and part.strip():
                marks.append((length, length + len(part)))
            parts.append(part)
            length += len(part)
        if (text := "".join(parts)).strip():
            self.paragraphs.append(replace(like, text=text, marks=tuple(marks)))


def _row_like(row: Element, like: Paragraph) -> Paragraph:
    def span(cell: Element, name: str) -> int:
        given = cell.get(name, "")
        return max(int(given), 1) if re.fullmatch(r"[0-9]{1,3}", given) else 1

    cells = [cell for cell in row if cell.tag in ("td", "th")]
    spans = tuple((span(cell, "colspan"), span(cell, "rowspan")) for cell in cells)
    is_head = any(True for _ in row.iterancestors("thead")) or {c.tag for c in cells} == {"th"}
    return replace(like, kind=ParagraphKind.ROW, spans=spans, is_head=is_head)


def _all(article: Element, *paths: str) -> list[Element]:
    return [found for path in paths for found in article.findall(path)]


def _words(element: Element | None) -> str:
    return "" if element is None else " ".join("".join(map(str, element.itertext())).split())
