"""A Word file, in Word's own styles, so that it can be edited and pasted from."""

from io import BytesIO

from docx import Document
from docx.document import Document as WordFile
from docx.enum.style import WD_STYLE_TYPE
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Cm, Pt, RGBColor
from docx.text.paragraph import Paragraph

from arena.base.text import shorten
from arena.reports.document import (
    DataTable,
    DrawnFigure,
    Line,
    PaperDocument,
    SectionHeading,
    TextParagraph,
    line,
)
from arena.reports.files.typesetting import figure_png

STYLES = {"quote": "Quote", "note": "Small print"}
# Of a property of the file, such as its title.
LONGEST_PROPERTY = 250
INDENT_CM = 0.6


def as_word(document: PaperDocument) -> bytes:
    file = _blank(document)
    file.add_paragraph(document.above, "Small print")
    file.add_heading(document.title, 0)
    file.add_paragraph(document.byline)
    for notice in document.notices:
        _write(file.add_paragraph(style="Notice"), notice)
    for block in document.blocks:
        match block:
            case SectionHeading():
                _write(file.add_heading(level=block.level), block.runs)
            case TextParagraph():
                _paragraph(file, block)
            case DataTable():
                _table(file, block)
            case DrawnFigure():
                file.add_picture(BytesIO(figure_png(block.svg)), width=Cm(16))
                file.paragraphs[-1].paragraph_format.keep_with_next = True
                file.element.xpath("//wp:docPr")[-1].set("descr", block.alt)
                _write(file.add_paragraph(style="Small print"), block.caption)
    file.save(saved := BytesIO())
    return saved.getvalue()


def _blank(document: PaperDocument) -> WordFile:
    file = Document()
    about, page = file.core_properties, file.sections[0]
    about.title = shorten(document.title, LONGEST_PROPERTY)
    about.author = shorten(document.byline, LONGEST_PROPERTY)
    about.created = about.modified = document.at
    about.comments, about.language = "", "en-GB"
    page.page_width, page.page_height = Cm(21), Cm(29.7)
    page.left_margin = page.right_margin = Cm(2.5)
    file.styles["Normal"].font.name = "Cambria"
    file.styles["Title"].font.size = Pt(20)
    file.styles["Quote"].font.italic = False
    for name, size, colour in (("Small print", 9, "404650"), ("Notice", 11, "AB2330")):
        style = file.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        style.base_style, style.font.size = file.styles["Normal"], Pt(size)
        style.font.color.rgb = RGBColor.from_string(colour)
    cells = file.styles.add_style("Table text", WD_STYLE_TYPE.PARAGRAPH)
    cells.base_style, cells.font.size = file.styles["Normal"], Pt(9)
    cells.paragraph_format.space_before = cells.paragraph_format.space_after = Pt(2)
    page.footer.paragraphs[0].text = document.address
    page.footer.paragraphs[0].style = "Small print"
    return file


def _paragraph(file: WordFile, block: TextParagraph) -> None:
    made = file.add_paragraph(style=STYLES.get(block.style))
    hanging = (1.2 if block.style == "point" else 0.8) if block.marker else 0
    layout = made.paragraph_format
    layout.left_indent = Cm(INDENT_CM * (block.depth + (block.style == "quote")) + hanging)
    layout.first_line_indent, layout.keep_with_next = Cm(-hanging), block.style == "label"
    _write(made, line(f"{block.marker}\t" * bool(block.marker), block.runs))


def _table(file: WordFile, block: DataTable) -> None:
    if block.caption:
        caption = file.add_paragraph(style="Small print")
        caption.paragraph_format.keep_with_next = True
        _write(caption, block.caption)
    table = file.add_table(0, len(block.header), "Table Grid")
    for number, cells in enumerate((block.header, *block.rows)):
        for cell, runs in zip(table.add_row().cells, cells, strict=True):
            cell.paragraphs[0].style = "Table text"
            _write(cell.paragraphs[0], runs, bold=not number)
    file.add_paragraph()


def _write(paragraph: Paragraph, runs: Line, *, bold: bool = False) -> None:
    for one in runs:
        font = paragraph.add_run(one.text).font
        font.bold = bold or "strong" in one.styles or None
        font.italic, font.strike = "em" in one.styles or None, "s" in one.styles or None
        if "sup" in one.styles:
            font.superscript = True
        elif "sub" in one.styles:
            font.subscript = True
        if "code" in one.styles:
            font.name = "Consolas"
        if one.link:
            font.color.rgb, font.underline = RGBColor.from_string("24459C"), True
            to = paragraph.part.relate_to(one.link, RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
            link = OxmlElement("w:hyperlink", {qn("r:id"): to})
            font.element.addprevious(link)
            link.append(font.element)
