"""Takes the text out of a PDF. It runs in another process, and only that one loads PDFium."""

import re
from ctypes import c_double
from typing import Any

from arena.base.refusals import Refusal
from arena.evidence.papers.paper import RAISE

# A page that has a picture and fewer characters than this is taken for a scan.
FEWEST_CHARACTERS = 200
# PDFium's marks for a hyphen that ends a line.
BROKEN_WORD = re.compile("[\x02\ufffe](?:\r\n)?")


def pages(content: bytes, most_pages: int, most_characters: int) -> list[str | None]:
    """The text of each page, or None for one that is only a picture."""
    import pypdfium2

    try:
        with pypdfium2.PdfDocument(content) as document:
            if len(document) > most_pages:
                message = f"This PDF has {len(document):,} pages, and the limit is {most_pages:,}."
                raise Refusal("too-big", message)
            found, room = [], most_characters
            for page in document:
                text = _text(page.get_textpage())
                pictures = page.get_objects(filter=[pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])
                scan = not text.strip() or (len(text) < FEWEST_CHARACTERS and any(pictures))
                found.append(None if scan else text)
                page.close()
                if (room := room - len(text)) < 0:
                    message = f"This paper has more than {most_characters:,} characters."
                    raise Refusal("too-big", message)
            return found
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            message = "This PDF is encrypted. Save a copy with no password."
            raise Refusal("encrypted", message) from error
        raise Refusal("damaged", "This PDF is damaged. Download it again.") from error


def _text(page: Any) -> str:
    """With raised numbers as superscripts, so that 10⁵ is not read as 105."""
    from pypdfium2 import raw

    def origin(offset: int) -> tuple[float, float]:
        x, y = c_double(), c_double()
        raw.FPDFText_GetCharOrigin(page, offset, x, y)
        return x.value, y.value

    # By character, since the offsets in a page's whole text are not those of its characters.
    codes = (raw.FPDFText_GetUnicode(page, index) for index in range(page.count_chars()))
    text = "".join(chr(code) if code < 0x110000 else "\ufffd" for code in codes)
    written, base = list(text), 0
    for index, character in enumerate(text):
        if character.isspace():
            continue
        if base and character in "0123456789+−-–,":
            (x, y), (base_x, base_y) = origin(index), origin(base)
            _, bottom, _, top = page.get_charbox(base, loose=True)
            if x > base_x and 0.15 < (y - base_y) / max(top - bottom, 1) < 0.7:
                written[index] = character.translate(RAISE)
                # PDFium may begin a line where the height changes.
                written[base + 1 : index] = [c.strip("\r\n") for c in written[base + 1 : index]]
                continue
        base = index
    paired = "".join(written).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return BROKEN_WORD.sub("-\n", paired)
