"""Reading what a report's addresses give."""

import re
from io import BytesIO

import pypdfium2
from docx import Document


def pdf_words(content):
    pages = (page.get_textpage().get_text_bounded() for page in pypdfium2.PdfDocument(content))
    return " ".join(re.sub("[\x02\ufffe\u00ad]", "", " ".join(pages)).split())


def word_words(content):
    return " ".join("".join(Document(BytesIO(content)).element.xpath("//w:t/text()")).split())


def at(running, rest="", version=1):
    return running.url(f"report/v{version}/{rest}")
